import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;

/** Talks to Fogbench, one line of JSON at a time. Your own code goes in Agent.java. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        PrintStream answers = new PrintStream(System.out, false, "UTF-8");
        // Standard output is for answers alone, so what the agent prints goes to standard error.
        System.setOut(System.err);

        Agent agent = null;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Json message = Json.parse(line);
            String type = message.get("type").asString();
            if (type.equals("start")) {
                String role = message.get("role").asString();
                agent = new Agent(message.get("rules"), role, message.get("seed").asInt());
            } else if (type.equals("act")) {
                answers.println(agent.act(message.get("observation"), message.get("actions")));
                answers.flush();
            }
        }
    }
}
