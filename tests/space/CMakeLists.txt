covey_add_tests(space)
