% A Stepping Stones agent to build on. Fogbench's BDI interpreter calls these five procedures.
%
%   fogbench play stones agent.pl --trace     each cycle's goals and intentions
%   fogbench check stones agent.pl            where each procedure departs from the statement
%   fogbench eval stones agent.pl bdi         compare it with the statement's agent
%
% Intentions are intents(Drops, Picks). Both are lists of [goal(X,Y), Plan], and a plan is a
% list of move(X,Y), pick(X,Y) and drop(X,Y).
%
% You may call land/2, monster/2, agent_at/2, agent_stones/1, stone_at/2, dropped/2,
% land_or_dropped/2, applicable/1, distance((X0,Y0), (X1,Y1), D) and dif(A, B, D).

% initial_intentions(-Intentions)
% To do: before the monster, list the fewest drops that make a path to it.
initial_intentions(intents([[goal(X, Y), []]], [])) :-
    monster(X, Y).

% trigger(+Percepts, -Goals)
% To do: give a goal(X,Y) for each stone(X,Y).
trigger(_Percepts, []).

% incorporate_goals(+Goals, +Intentions, -Intentions1)
% To do: put each new goal that has a valid path before the first pick with a longer one.
incorporate_goals(_Goals, Intentions, Intentions).

% get_action(+Intentions, -Intentions1, -Action)
% To do: select an intention, plan for it if need be, and take the plan's first action.
get_action(Intentions, Intentions, move(X, Y)) :-
    agent_at(X, Y).

% update_intentions(+Observation, +Intentions, -Intentions1)
% To do: on picked(X,Y) or dropped(X,Y), remove that goal. at(X,Y) changes nothing.
update_intentions(_Observation, Intentions, Intentions).
