% What an agent.pl may call. The facts are only a copy of the referee's, so
% changing them changes nothing in the world. An agent may define its own
% version of any exported predicate.

:- module(fogbench_gridworld,
          [have_stones/1, land_or_dropped/2, applicable/1, distance/3, dif/3]).
:- set_module(base(system)).

:- dynamic user:land/2, user:monster/2, user:agent_at/2, user:agent_stones/1,
           user:stone_at/2, user:dropped/2.

have_stones(Count) :- user:agent_stones(Count).

land_or_dropped(X, Y) :- ( user:land(X, Y) ; user:dropped(X, Y) ).

applicable(move(X, Y)) :- user:agent_at(X, Y).
applicable(move(X, Y)) :- land_or_dropped(X, Y), beside_agent(X, Y).
applicable(pick(X, Y)) :- have_stones(0), user:stone_at(X, Y), beside_agent(X, Y).
applicable(drop(X, Y)) :- have_stones(1), beside_agent(X, Y), \+ land_or_dropped(X, Y).

beside_agent(X, Y) :- user:agent_at(X0, Y0), distance((X0, Y0), (X, Y), 1).

distance((X0, Y0), (X1, Y1), Distance) :- Distance is abs(X0 - X1) + abs(Y0 - Y1).

dif(A, B, Difference) :- Difference is abs(A - B).
