"""One way of playing, written in each form that the two courses' students hand in.

Every sense changes a counter in its own way, and the counter picks the action. So the forms play
alike only if each gets the senses in the right order and has its actions read rightly.
"""

MOVES = "forward left forward grab forward right shoot forward climb left forward".split()  # noqa: SIM905
UCI_MOVES = [{"left": "TURN_LEFT", "right": "TURN_RIGHT"}.get(m, m.upper()) for m in MOVES]
HOLDER_MOVES = [
    {"forward": "GOFORWARD", "left": "TURNLEFT", "right": "TURNRIGHT"}.get(m, m.upper())
    for m in MOVES
]
NEXT = "(n + 1 + {0}stench + 2 * {0}breeze + 3 * {0}glitter + 4 * {0}bump + 5 * {0}scream) % 11"
SENSES = ("stench", "breeze", "glitter", "bump", "scream")


class Reference:
    def __init__(self):
        self.n = 0

    def act(self, percept):
        felt = [getattr(percept, sense) for sense in SENSES]
        self.n = (self.n + 1 + sum(weight * f for weight, f in enumerate(felt, start=1))) % 11
        return MOVES[self.n]


def listed(prefix, names):
    return ", ".join(prefix + name for name in names)


UCI_PYTHON = {
    "MyAI.py": f"""
from Agent import Agent

class MyAI(Agent):
    n = 0

    def getAction(self, {listed("", SENSES)}):
        print("thinking")
        n = self.n
        self.n = {NEXT.format("")}
        return [{listed("Agent.Action.", UCI_MOVES)}][self.n]
"""
}

UCI_JAVA = {
    "MyAI.java": f"""
public class MyAI extends Agent {{
    static int n;  // Never reset.

    public Action getAction({listed("boolean is_", SENSES)}) {{
        System.out.println("thinking");
        int {", ".join(f"{sense} = is_{sense} ? 1 : 0" for sense in SENSES)};
        n = {NEXT.format("")};
        return Moves.ALL[n];
    }}
}}
""",
    "Moves.java": f"""
class Moves {{ static Agent.Action[] ALL = {{{listed("Agent.Action.", UCI_MOVES)}}}; }}
""",
    "Draft.java": "This is not Java.",
}

UCI_CPP = {
    "MyAI.hpp": f"""
#include "Agent.hpp"
struct MyAI : Agent {{
    MyAI() {{}}
    Action getAction({listed("bool ", SENSES)});
}};
""",
    "MyAI.cpp": f"""
#include <cstdio>
#include "MyAI.hpp"
int n;  // Never reset.
int greeted = std::printf("before main\\n");
Agent::Action MyAI::getAction({listed("bool ", SENSES)}) {{
    std::printf("thinking\\n");
    Action moves[] = {{{listed("", UCI_MOVES)}}};
    n = {NEXT.format("")};
    return moves[n];
}}
""",
    "Main.cpp": "int main() { return 1; }",
}

HOLDER_CLASS = {
    "Agent.py": f"""
import Action

class Agent:
    def Initialize(self):
        self.n = 0

    def Process(self, percept):
        print("thinking")
        n = self.n
        self.n = {NEXT.format("percept.")}
        return [{listed("Action.", HOLDER_MOVES)}][self.n]

    def GameOver(self, score):
        print("score", score)

    def __del__(self):
        print("gone")
"""
}

HOLDER_FUNCTIONS = {
    "PyAgent.py": f"""
import Action

def PyAgent_Constructor():
    global moves
    moves = [{listed("Action.", HOLDER_MOVES)}]

def PyAgent_Initialize():
    global n
    n = 0

def PyAgent_Process({listed("", SENSES)}):
    global n
    print("thinking")
    n = {NEXT.format("")}
    return moves[n]

def PyAgent_GameOver(score):
    print("score", score)

def PyAgent_Destructor():
    print("gone")
"""
}

HOLDER_CPP = {
    "Agent.h": """
#include "Action.h"
#include "Percept.h"
struct Agent {
    ~Agent() { cout << "gone" << endl; }
    void Initialize() { n = 0; }
    Action Process(Percept& percept);
    void GameOver(int score) { cout << "score " << score << endl; }
    int n;
};
""",
    "Agent.cc": f"""
#include "Agent.h"
#include "Moves.h"
Action Agent::Process(Percept& percept) {{
    cout << "thinking" << endl;
    int {", ".join(f"{sense} = percept.{sense.title()}" for sense in SENSES)};
    n = {NEXT.format("")};
    return Action(move_number(n));
}}
""",
    "Moves.h": "int move_number(int n);",
    "Moves.cc": f"""
int move_number(int n) {{
    enum {{ GOFORWARD, TURNLEFT, TURNRIGHT, GRAB, SHOOT, CLIMB }};
    int moves[] = {{{listed("", HOLDER_MOVES)}}};
    return moves[n];
}}
""",
    "Agent_old.cc": "This is not C++.",
}

BLANK_UCI = {
    "python/src/MyAI.py": f"""
class MyAI(Agent):
    def getAction(self, {listed("", SENSES)}):
        # Your code goes here.
        return Agent.Action.CLIMB
""",
    "java/src/MyAI.java": f"""
class MyAI extends Agent {{
    Action getAction({listed("boolean ", SENSES)}) {{ /* Yours. */ return Action.CLIMB; }}
}}
""",
    "cpp/src/MyAI.cpp": f"""
Agent::Action MyAI::getAction({listed("bool ", SENSES)}) {{
    // Yours.
    return CLIMB;
}}
""",
}

BLANK_HOLDER = {
    "Agent.cc": "Action Agent::Process(Percept& percept) { char key; cin >> key; return f(key); }",
    "Agent.py": """
class Agent:
    def Initialize(self):
        pass

    def Process(self, percept):
        return int(input())
""",
    "PyAgent.py": """
from Agent import Agent
from Percept import Percept

def PyAgent_Constructor():
    global agent
    agent = Agent()

def PyAgent_Initialize():
    agent.Initialize()

def PyAgent_Process(*senses):
    percept = Percept()
    percept.set_percept(*senses)
    return agent.Process(percept)
""",
}
