% Answers Fogbench's requests. A request is a term, and its reply is one line:
% a status, and then values, separated by tabs.

:- module(fogbench_server, []).
% The agent lives in `user`, and nothing that it defines there may reach this module.
:- set_module(base(system)).
:- user:use_module(gridworld).

:- dynamic syntax_error/1.

serve :-
    stream_property(Requests, alias(user_input)),
    stream_property(Replies, alias(user_output)),
    set_stream(Requests, encoding(utf8)),
    set_stream(Replies, encoding(utf8)),
    prompt(_, ''),
    keep_agent_off_the_pipes,
    thread_create(watch(Replies), _, [detached(true)]),
    repeat,
    read_term(Requests, Term, [module(user), double_quotes(string)]),
    (   Term = within(Seconds, Request)
    ->  set_deadline(Seconds),
        once(catch(answer(Request, Reply), Error, error_reply(Error, Reply))),
        set_deadline(0),
        send(Replies, Reply),
        fail
    ;   halt
    ).

send(Replies, Reply) :-
    atomic_list_concat(Reply, '\t', Line),
    format(Replies, '~w~n', [Line]),
    flush_output(Replies).

% A thread keeps the time, so that an agent's catch/3 cannot swallow the alarm.
% It counts CPU time, so that a busy machine costs the agent nothing.
watch(Replies) :-
    repeat,
    sleep(0.02),
    get_flag(fogbench_deadline, Deadline),
    statistics(process_cputime, Now),
    0 < Deadline, Deadline < Now, !,
    send(Replies, [timeout]).

set_deadline(Seconds) :-
    statistics(process_cputime, Now),
    ( Seconds > 0 -> Deadline is Now + Seconds ; Deadline = 0 ),
    set_flag(fogbench_deadline, Deadline).

keep_agent_off_the_pipes :-
    open_string("", Nothing),
    set_stream(Nothing, alias(user_input)),
    set_input(Nothing),
    set_stream(user_error, alias(user_output)),
    set_output(user_error).

answer(load(File, Source, Seed, Land), Reply) :-
    set_random(seed(Seed)),
    % The file's directives may look at the land, and may even load another.
    replace_facts([land/2, monster/2], Land),
    open_string(Source, Stream),
    load_files(user:File, [stream(Stream)]),
    replace_facts([land/2, monster/2], Land),
    (   syntax_error(Error)
    ->  error_reply(Error, Reply)
    ;   Reply = [ok]
    ).
answer(call(Goal, Outputs, Facts), Reply) :-
    replace_facts([agent_at/2, agent_stones/1, stone_at/2, dropped/2], Facts),
    functor(Goal, Name, Arity),
    (   \+ current_predicate(user:Name/Arity)
    ->  Reply = [missing]
    ;   call(user:Goal)
    ->  findall(Text, (member(Output, Outputs), written(Output, Text)), Texts),
        Reply = [ok|Texts]
    ;   Reply = [failed]
    ).

replace_facts(Predicates, Facts) :-
    forall(member(Name/Arity, Predicates),
           ( functor(Head, Name, Arity), dynamic(user:Name/Arity), retractall(user:Head) )),
    forall(member(Fact, Facts), assertz(user:Fact)).

written(Term, Text) :-
    format(string(Text), '~W', [Term, [quoted(true), priority(999), module(user)]]).

error_reply(error(resource_error(_), _), [memory]) :- !.
error_reply(Error, [error, Text]) :-
    explanation(Error, Message),
    normalize_space(string(Text), Message).

explanation(error(existence_error(procedure, Missing), _), Message) :- !,
    strip_module(Missing, _, Predicate),
    format(string(Message), 'Unknown procedure: ~q', [Predicate]).
explanation(error(syntax_error(What), file(File, Line, _, _)), Message) :- !,
    message_to_string(error(syntax_error(What), _), Problem),
    file_base_name(File, Name),
    format(string(Message), '~w, line ~w: ~w', [Name, Line, Problem]).
explanation(error(Formal, Context), Message) :- !,
    message_to_string(error(Formal, Context), Message).
explanation(Ball, Message) :-
    format(string(Message), 'Uncaught exception: ~q', [Ball]).

:- multifile user:message_hook/3.

% Prolog would skip a clause that it cannot read, and the agent would fail later for no clear cause.
user:message_hook(error(syntax_error(What), Where), error, _) :-
    assertz(syntax_error(error(syntax_error(What), Where))).
% Warnings about style would be repeated for every episode.
user:message_hook(_, warning, _).
