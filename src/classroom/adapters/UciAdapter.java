// Plays a MyAI.java that was written for UC Irvine's simulator. In the agent's folder:
//
//   javac -d . UciAdapter.java
//   womper eval exam.txt --course uci --agent "java UciAdapter"

import java.io.ByteArrayInputStream;
import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Scanner;
import java.util.SplittableRandom;

class UciAdapter {
    // It is seeded in each game. With --course alone, the agent's random numbers come from here.
    static final Random RANDOM = new Random(0);

    static void shuffle(List<?> list) {
        Collections.shuffle(list, RANDOM);
    }

    static void shuffle(List<?> list, Random own) {
        Collections.shuffle(list, own);
    }

    static boolean senses(String percept, String signal) {
        return percept.contains("\"" + signal + "\":true");
    }

    public static void main(String[] arguments) {
        // Whatever the agent prints must not pass for an answer.
        PrintStream answers = System.out;
        System.setOut(System.err);
        Scanner input = new Scanner(System.in);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        Agent agent = null;
        while (input.hasNextLine()) {
            String line = input.nextLine();
            if (line.startsWith("{\"board\"")) {
                if (!line.contains("\"classic\"")) {
                    throw new IllegalArgumentException("this agent needs --game classic");
                }
                long episode = Long.parseLong(line.split("[^0-9]+")[1]);
                // Close seeds would give much the same first number.
                RANDOM.setSeed(new SplittableRandom(episode).nextLong());
                agent = new MyAI();
            } else if (line.startsWith("{\"percept\"")) {
                Agent.Action action = agent.getAction(senses(line, "stench"), senses(line, "breeze"),
                        senses(line, "glitter"), senses(line, "bump"), senses(line, "scream"));
                String name = action == null ? "SENSE" : action.name();
                answers.println(name.replace("TURN_", "").toLowerCase(Locale.ROOT));
            }
        }
    }
}
