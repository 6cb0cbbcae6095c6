"""`covey check --diagram`, whose text Mermaid must read as it was meant."""

import re
from pathlib import Path

import pytest

SPECIES = """
[species.{name}]
vars = {{ u = 1, _a_ = 1, top_speed = 1 }}
states = {{ calm = {{}}, scared = {{}} }}
when = [{{ in = "calm", if = '''{condition}''', goto = "scared" }}]
"""


def diagram_of(cli, condition, names=("bird",)):
    Path("s.toml").write_text("".join(SPECIES.format(name=name, condition=condition) for name in names))
    return cli("check", "s.toml", "--diagram").stdout


@pytest.mark.parametrize("condition", ["u**2 + u**3 > 1", "2*u*u > 1", "_a_ > top_speed", "- u < 1", "u > 1\nor u < 0"])
def test_a_label_is_the_formula_and_holds_no_markdown(cli, condition):
    (label,) = re.findall(r" : (.*)", diagram_of(cli, condition))
    shown = re.sub(r"#(\d+);", lambda entity: chr(int(entity[1])), label)
    assert shown.removeprefix("if ") == condition.replace("\n", " ")
    assert not re.search(r"[*<>]|\b_|_\b|^[-+] ", label)


def test_several_species_are_one_diagram_in_which_each_has_its_own_states(cli):
    text = diagram_of(cli, "u > 1", ["bird", "fish"])
    assert text.startswith("stateDiagram-v2\n")
    assert text.count("stateDiagram") == 1
    names = {id_: name for name, id_ in re.findall(r'state "(.*)" as (\w+)', text)}
    assert list(names.values()) == ["bird", "calm", "scared", "fish", "calm", "scared"]
    boxes = re.findall(r"^state \S+ as (\w+) \{\n(.*?)^\}", text, re.MULTILINE | re.DOTALL)
    assert [names[box] for box, _ in boxes] == ["bird", "fish"]
    for _, body in boxes:
        assert re.findall(r"(\w+) --> (\w+)", body) == [tuple(re.findall(r'" as (\w+)', body))]


def test_a_group_follows_the_arrows_since_mermaid_puts_a_state_where_it_is_named_last(cli):
    lines = [line.strip() for line in cli("check", "pulser", "--diagram").stdout.splitlines()]
    assert [line.split('"')[1] for line in lines if line.endswith("{")] == ["bird", "avoid", "beacon"]
    group = next(place for place, line in enumerate(lines) if '"avoid"' in line)
    members = re.findall(r'"(?:flee|ease)" as (\w+)', "\n".join(lines[group:]))
    assert len(members) == 2
    assert not [line for line in lines[group:] if "-->" in line and set(line.split()) & set(members)]


def test_rules_that_stay_in_one_state_share_the_one_loop_that_mermaid_draws(cli):
    Path("s.toml").write_text("""
        [species.bird]
        vars = { a = 0, b = 0 }
        when = [{ if = "a == 0", set = { a = 1 } }, { if = "b == 0", set = { b = 1 } }]
    """)
    loops = re.findall(r"(\w+) --> \1 : (.*)", cli("check", "s.toml", "--diagram").stdout)
    assert [label for _, label in loops] == ["a == 0 / set a<br>b == 0 / set b"]
