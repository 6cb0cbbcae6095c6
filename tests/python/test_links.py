"""Links as arrays, and against NetworkX."""

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import brentq

import covey


def town(count, directed=False):
    friend = {"between": "person", "directed": directed, "vars": {"trust": 0.5, "old": False}}
    person = {
        "count": count,
        "sense": {"friends": {"link": "friend"}},
        "vars": {"trusted": 0},
        "when": {"set": {"trusted": "sum(friends, link.trust)"}},
    }
    return covey.Simulation({"world": {"size": 10}, "links": {"friend": friend}, "species": {"person": person}})


@pytest.mark.parametrize("directed", [False, True])
def test_a_graph_goes_to_covey_and_back(directed):
    graph = nx.gnm_random_graph(60, 100, seed=1, directed=directed)
    trust = np.arange(100.0)
    nx.set_edge_attributes(
        graph, {edge: {"trust": t, "old": False} for edge, t in zip(graph.edges, trust, strict=True)}
    )
    sim = town(60, directed)
    friend = sim.links["friend"]
    friend.link(graph.edges, trust=trust)
    sim.step()
    degree = graph.out_degree if directed else graph.degree
    assert sim["person"]["trusted"].tolist() == [degree(node, weight="trust") for node in graph]

    nx.set_node_attributes(graph, "person", "species")
    assert nx.utils.graphs_equal(friend.to_networkx(), graph)
    assert type(graph)(friend).edges == graph.edges
    again = type(graph)()
    again.add_edges_from(friend.edges)
    assert again.edges == graph.edges


def test_links_are_made_changed_and_removed():
    sim = town(5)
    friend = sim.links["friend"]
    assert friend.edges.shape == (0, 2)
    assert list(friend) == []
    friend.link([[3, 1], [0, 4], [2, 0]], old=[True, False, False])
    friend.link((1, 3), trust=9)
    assert friend.edges.tolist() == [[0, 2], [0, 4], [1, 3]]
    assert (friend["trust"].tolist(), friend["old"].tolist()) == ([0.5] * 3, [False, False, True])
    friend["trust"] = [1, 2, 3]
    friend.unlink([(4, 0), (1, 2)])
    assert (3, 1) in friend
    assert (0, 4) not in friend
    sim["person"].remove([2])
    assert (list(friend), friend["trust"].tolist(), friend["old"].tolist()) == ([(1, 3)], [3], [True])
    sense = sim.inspect(3).senses["friends"]
    assert (sense.neighbours.tolist(), sense.kind, sense.link) == ([1], "link", "friend")


def test_a_refused_change_leaves_the_links_as_they_were():
    sim = town(3)
    friend = sim.links["friend"]
    friend.link([(0, 1)])
    before = sim.state_hash
    for edges in ([(1, 2), (0, 7)], [(0.5, 1)], [(0, 1, 2)], [(0, 1), (2,)], 3):
        with pytest.raises(covey.InputError):
            friend.link(edges)
    for values in (np.inf, [1, 2]):
        with pytest.raises(covey.InputError):
            friend["trust"] = values
    with pytest.raises(KeyError, match="trust"):
        friend.link([(1, 2)], trsut=1)
    with pytest.raises(KeyError, match="friend"):
        sim.links["foe"]
    assert sim.state_hash == before


@pytest.mark.parametrize("degree", [0.5, 1.5, 2])
def test_a_random_graph_has_a_giant_component_from_a_mean_degree_of_one(degree):
    count = 5000
    sim = covey.Simulation(f"""
        world.size = 10
        links.tie.between = "node"
        [species.node]
        count = {count}
        sense.all = {{}}
        when = {{ if = "chance(0.05)", link = {{ by = "tie", to = "one_of(all)" }} }}
    """)
    while len(sim.links["tie"]) < degree * count / 2:
        sim.step()
    graph = sim.links["tie"].to_networkx()
    largest = max(map(len, nx.connected_components(graph))) / count
    # Erdős and Rényi: the giant component's share solves s = 1 - exp(-mean degree * s).
    mean = 2 * graph.number_of_edges() / count
    expected = brentq(lambda s: 1 - np.exp(-mean * s) - s, 1e-6, 1) if degree > 1 else 0
    assert largest == pytest.approx(expected, abs=0.04)
