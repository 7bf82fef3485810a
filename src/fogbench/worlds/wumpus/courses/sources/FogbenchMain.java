import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;

/** Speaks Fogbench's protocol for a student's MyAI, and calls it as UC Irvine's shell does. */
public class FogbenchMain {
    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        PrintStream answers = System.out;
        // The student's code may print and read, so it must not reach the protocol's streams.
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));

        Agent student = null;
        for (String line; (line = requests.readLine()) != null; ) {
            if (line.contains("\"type\": \"start\"")) {
                student = new MyAI();
            } else if (line.contains("\"type\": \"act\"")) {
                Agent.Action action = student.getAction(
                    line.contains("\"stench\": true"),
                    line.contains("\"breeze\": true"),
                    line.contains("\"glitter\": true"),
                    line.contains("\"bump\": true"),
                    line.contains("\"scream\": true"));
                // Capitals make no difference. A null becomes "null", which is an invalid action.
                answers.println(String.valueOf(action).replace("TURN_", ""));
                answers.flush();
            }
        }
    }
}
