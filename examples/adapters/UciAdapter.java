// Plays a MyAI.java that was written for UC Irvine's simulator. In the agent's folder:
//
//   javac -d . UciAdapter.java
//   womper eval exam.txt --hide-size --harmless-climb --agent "java UciAdapter"

import java.io.PrintStream;
import java.util.Locale;
import java.util.Scanner;

class UciAdapter {
    static boolean senses(String percept, String signal) {
        return percept.contains("\"" + signal + "\":true");
    }

    public static void main(String[] arguments) {
        // Whatever the agent prints must not pass for an answer.
        PrintStream answers = System.out;
        System.setOut(System.err);
        Scanner input = new Scanner(System.in);
        Agent agent = null;
        while (input.hasNextLine()) {
            String line = input.nextLine();
            if (line.startsWith("{\"board\"")) {
                if (!line.contains("\"classic\"")) {
                    throw new IllegalArgumentException("this agent needs --game classic");
                }
                agent = new MyAI();
            } else if (line.startsWith("{\"percept\"")) {
                Agent.Action action = agent.getAction(senses(line, "stench"), senses(line, "breeze"),
                        senses(line, "glitter"), senses(line, "bump"), senses(line, "scream"));
                answers.println(action.name().replace("TURN_", "").toLowerCase(Locale.ROOT));
            }
        }
    }
}
