import java.util.Random;

/**
 * A Wumpus World agent to build on. A new one is made for each cave, so keep what you learn in
 * its fields.
 */
public class Agent {
    private static final String[] WANDERING = {"forward", "forward", "left", "right"};

    private final Random random;
    private boolean justShot = false;

    public Agent(Json rules, String role, int seed) {
        random = new Random(seed);
    }

    /**
     * Returns "forward", "left", "right", "grab" or "shoot".
     *
     * The percept has breeze, stench, glitter, bump and scream. You start in room (1, 1), facing
     * right, and are never told where you are: a good first step is to keep track.
     */
    public String act(Json percept, Json actions) {
        boolean shoot = percept.get("stench").asBoolean() && !justShot;
        justShot = shoot;
        if (percept.get("glitter").asBoolean()) {
            return "grab";
        }
        if (shoot) {
            return "shoot";
        }
        return WANDERING[random.nextInt(WANDERING.length)];
    }
}
