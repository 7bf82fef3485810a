import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.UnaryOperator;

/**
 * Speaks Fogbench's protocol for a student's MyAI, and calls it as UC Irvine's shell does.
 *
 * <p>With the argument "reload", each episode loads the student's classes again, which resets
 * their static fields.
 */
public class FogbenchMain {
    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        PrintStream answers = System.out;
        // The student's code may print and read, so it must not reach the protocol's streams.
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));

        boolean reload = arguments.length > 0;
        UnaryOperator<String> student = null;
        for (String line; (line = requests.readLine()) != null; ) {
            if (line.contains("\"type\": \"start\"")) {
                student = reload ? reloadedStudent() : new Student();
            } else if (line.contains("\"type\": \"act\"")) {
                answers.println(student.apply(line));
                answers.flush();
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static UnaryOperator<String> reloadedStudent() throws Exception {
        URL[] classes = {FogbenchMain.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader library = ClassLoader.getSystemClassLoader().getParent();
        Class<?> student = new URLClassLoader(classes, library).loadClass(Student.class.getName());
        return (UnaryOperator<String>) student.getConstructor().newInstance();
    }

    /** A MyAI, as a function from a line of the protocol to the answer. */
    public static class Student implements UnaryOperator<String> {
        private final Agent student = new MyAI();

        public String apply(String line) {
            Agent.Action action = student.getAction(
                line.contains("\"stench\": true"),
                line.contains("\"breeze\": true"),
                line.contains("\"glitter\": true"),
                line.contains("\"bump\": true"),
                line.contains("\"scream\": true"));
            // Capitals make no difference. A null becomes "null", which is an invalid action.
            return String.valueOf(action).replace("TURN_", "");
        }
    }
}
