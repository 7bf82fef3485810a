import java.util.Random;

/** An agent to build on. A new one is made for each episode, so keep what you learn in fields. */
public class Agent {
    private final Random random;

    public Agent(Json rules, String role, int seed) {
        random = new Random(seed);
    }

    /** Returns one of the actions. Print the observation to see what it holds. */
    public String act(Json observation, Json actions) {
        return actions.get(random.nextInt(actions.size())).asString();
    }
}
