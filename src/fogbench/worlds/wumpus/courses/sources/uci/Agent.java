/** Stands in for the shell's base class, where a student hands in MyAI alone. */
abstract class Agent {
    public enum Action { TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB, CLIMB }

    public abstract Action getAction(
        boolean stench, boolean breeze, boolean glitter, boolean bump, boolean scream);
}
