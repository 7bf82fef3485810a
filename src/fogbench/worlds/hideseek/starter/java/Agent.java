import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * A hide-and-seek agent to build on, for both roles. A new one is made for each game, so keep what
 * you learn in its fields.
 */
public class Agent {
    private enum Move {
        UP(-1, 0), DOWN(1, 0), LEFT(0, -1), RIGHT(0, 1), STAY(0, 0);

        final int rows, columns;

        Move(int rows, int columns) {
            this.rows = rows;
            this.columns = columns;
        }
    }

    private final Random random;
    private final boolean isPacman;
    private final int speed;

    public Agent(Json rules, String role, int seed) {
        random = new Random(seed);
        isPacman = role.equals("pacman");
        speed = rules.get("speed").get(role).asInt();
    }

    /**
     * Returns a move such as "up", or "up 2" to go two cells in a straight line.
     *
     * The observation has grid (1 is a wall, 0 floor in sight, -1 out of sight), position as
     * [row, column], enemy likewise or null when out of sight, and step.
     */
    public String act(Json observation, Json actions) {
        Json grid = observation.get("grid"), enemy = observation.get("enemy");
        int row = observation.get("position").get(0).asInt();
        int column = observation.get("position").get(1).asInt();

        List<Move> open = new ArrayList<>();
        for (Move move : Move.values()) {
            if (isOpen(grid, row + move.rows, column + move.columns)) {
                open.add(move);
            }
        }
        Collections.shuffle(open, random);
        if (!enemy.isNull()) {
            int sign = isPacman ? 1 : -1;
            open.sort((a, b) -> sign * (distance(row + a.rows, column + a.columns, enemy)
                    - distance(row + b.rows, column + b.columns, enemy)));
        }
        Move best = open.get(0);
        return isPacman && best != Move.STAY ? best + " " + speed : best.toString();
    }

    private static boolean isOpen(Json grid, int row, int column) {
        return row >= 0 && row < grid.size() && column >= 0 && column < grid.get(row).size()
                && grid.get(row).get(column).asInt() != 1;
    }

    /** As the crow flies. A good first step is to measure it through the maze instead. */
    private static int distance(int row, int column, Json cell) {
        return Math.abs(row - cell.get(0).asInt()) + Math.abs(column - cell.get(1).asInt());
    }
}
