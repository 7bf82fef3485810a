% A BDI agent for Stepping Stones: the five procedures that the statement asks for.
% It breaks ties as the built-in agent `bdi` does, so the two print the same traces.
%
% A cell is written X-Y. Lengths is an assoc from cells to numbers.

:- use_module(library(assoc)).

%!  initial_intentions(-Intentions) is det.
%   The fewest drops that make a path to the monster, and the last one on it.

initial_intentions(intents(Drops, [])) :-
    agent_at(X, Y),
    monster(MonsterX, MonsterY),
    empty_assoc(Seen),
    bridge([[X-Y]], Seen, MonsterX-MonsterY, Backwards),
    reverse(Backwards, [_Start|Cells]),
    findall([goal(DropX, DropY), []], member(DropX-DropY, Cells), Drops).

%   bridge(+Queue, +Seen, +Monster, -Bridge)
%   A breadth-first search over bridges, each with its latest drop first. A step walks over all
%   the land that the latest drop leads to, and drops one stone off its shore.

bridge([[Monster|Drops]|_], _, Monster, [Monster|Drops]) :- !.
bridge([[Last|Drops]|Queue0], Seen0, Monster, Bridge) :-
    path_lengths(Last, Lengths),
    findall(Water, ( gen_assoc(Cell, Lengths, _),
                     neighbour(Cell, Water),
                     \+ walkable(Water),
                     \+ get_assoc(Water, Seen0, _) ), Shore),
    sort(0, @>, Shore, GreatestFirst),
    foldl(mark(seen), GreatestFirst, Seen0, Seen),
    findall([Next, Last|Drops], member(Next, GreatestFirst), Longer),
    append(Queue0, Longer, Queue),
    bridge(Queue, Seen, Monster, Bridge).

%!  trigger(+Percepts, -Goals) is det.

trigger(Percepts, Goals) :-
    findall(goal(X, Y), member(stone(X, Y), Percepts), Goals).

%!  incorporate_goals(+Goals, +Intentions, -Intentions1) is det.
%   Each new goal that has a valid path goes before the first goal with a longer one.

incorporate_goals(Goals, intents(Drops, Picks0), intents(Drops, Picks)) :-
    agent_at(X, Y),
    path_lengths(X-Y, Lengths),
    foldl(incorporate(Lengths), Goals, Picks0, Picks).

incorporate(Lengths, Goal, Picks0, Picks) :-
    \+ memberchk([Goal, _], Picks0),
    goal_length(Goal, Lengths, Length), !,
    insert(Picks0, Goal, Length, Lengths, Picks).
incorporate(_, _, Picks, Picks).

insert([[Old, Plan]|Picks0], Goal, Length, Lengths, [[Old, Plan]|Picks]) :-
    goal_length(Old, Lengths, OldLength),
    OldLength =< Length, !,
    insert(Picks0, Goal, Length, Lengths, Picks).
insert(Picks, Goal, _, _, [[Goal, []]|Picks]).

goal_length(goal(X, Y), Lengths, Length) :-
    get_assoc(X-Y, Lengths, Length).

%!  get_action(+Intentions, -Intentions1, -Action) is det.
%   Pursues the first drop while holding a stone, else the first pick, and else stays.

get_action(intents([Drop|Drops], Picks), intents([Rest|Drops], Picks), Action) :-
    agent_stones(1), !,
    pursue(Drop, drop, Rest, Action).
get_action(intents(Drops, [Pick|Picks]), intents(Drops, [Rest|Picks]), Action) :- !,
    pursue(Pick, pick, Rest, Action).
get_action(Intentions, Intentions, move(X, Y)) :-
    agent_at(X, Y).

pursue([Goal, [Action|Plan]], _, [Goal, Plan], Action) :-
    applicable(Action), !.
pursue([goal(X, Y), _], Verb, [goal(X, Y), Plan], Action) :-
    agent_at(AgentX, AgentY),
    path_lengths(X-Y, Lengths),
    Last =.. [Verb, X, Y],
    plan(AgentX-AgentY, Lengths, Last, [Action|Plan]).

%   plan(+Cell, +Lengths, +Last, -Plan)
%   Moves until one step from the goal. An agent that stands on the goal must first step off it.

plan(Cell, Lengths, Last, [Last]) :-
    get_assoc(Cell, Lengths, 1), !.
plan(Cell, Lengths, Last, [move(X, Y)|Plan]) :-
    get_assoc(Cell, Lengths, Length),
    Wanted is max(1, Length - 1),
    neighbour(Cell, X-Y),
    get_assoc(X-Y, Lengths, Wanted), !,
    plan(X-Y, Lengths, Last, Plan).

%!  update_intentions(+Observation, +Intentions, -Intentions1) is det.

update_intentions(at(_, _), Intentions, Intentions).
update_intentions(picked(X, Y), intents(Drops, Picks0), intents(Drops, Picks)) :-
    selectchk([goal(X, Y), _], Picks0, Picks).
update_intentions(dropped(X, Y), intents(Drops0, Picks), intents(Drops, Picks)) :-
    selectchk([goal(X, Y), _], Drops0, Drops).

%   path_lengths(+Origin, -Lengths)
%   The length of the shortest valid path from Origin to each cell that has one.

path_lengths(Origin, Lengths) :-
    empty_assoc(None),
    spread([Origin], 0, None, Lengths).

spread([], _, Lengths, Lengths) :- !.
spread(Frontier, Length, Lengths0, Lengths) :-
    foldl(mark(Length), Frontier, Lengths0, Lengths1),
    findall(Next, ( member(Cell, Frontier),
                    neighbour(Cell, Next),
                    \+ get_assoc(Next, Lengths1, _),
                    walkable(Next) ), Found),
    sort(Found, Beyond),
    Longer is Length + 1,
    spread(Beyond, Longer, Lengths1, Lengths).

mark(Value, Cell, Assoc0, Assoc) :-
    put_assoc(Cell, Assoc0, Value, Assoc).

walkable(X-Y) :-
    land_or_dropped(X, Y).

neighbour(X0-Y0, X-Y) :-
    member(DX/DY, [1/0, -1/0, 0/1, 0/(-1)]),
    X is X0 + DX,
    Y is Y0 + DY.
