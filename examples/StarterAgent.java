// A Wumpus agent to start from. It visits the tiles that are plainly safe, and never shoots.
//
//   javac StarterAgent.java
//   womper eval --sample 1000 --agent "java StarterAgent"

import java.util.*;
import java.util.regex.*;

class StarterAgent {
    record Tile(int x, int y) {}

    final Tile home = new Tile(0, 0);
    final List<Tile> path = new ArrayList<>(List.of(home));
    final Set<Tile> tried = new HashSet<>(path);
    final Set<Tile> safe = new HashSet<>(path);
    final int width;
    final int height;
    int facing; // east, north, west, south
    boolean hasGold;

    StarterAgent(String board) {
        width = side(board, "width");
        height = side(board, "height");
        facing = board.contains("\"classic\"") ? 0 : 1;
    }

    String act(String percept) {
        if (senses(percept, "bump")) { // The last step hit a wall, so the robot did not move.
            path.remove(path.size() - 1);
        }
        int x = path.get(path.size() - 1).x();
        int y = path.get(path.size() - 1).y();
        List<Tile> around =
                List.of(new Tile(x + 1, y), new Tile(x, y + 1), new Tile(x - 1, y), new Tile(x, y - 1));
        if (!senses(percept, "breeze") && !senses(percept, "stench")) {
            around.stream().filter(this::isOnBoard).forEach(safe::add);
        }
        Optional<Tile> fresh =
                around.stream().filter(it -> safe.contains(it) && !tried.contains(it) && !hasGold).findFirst();
        if (senses(percept, "gold")) {
            hasGold = true;
            return "grab";
        }
        if (fresh.isEmpty() && path.size() == 1) {
            return "climb";
        }
        Tile goal = fresh.orElseGet(() -> path.get(path.size() - 2));
        if (goal.equals(around.get(facing))) {
            if (fresh.isPresent()) {
                path.add(goal);
            } else {
                path.remove(path.size() - 1);
            }
            tried.add(goal);
            return "forward";
        }
        boolean isLeft = goal.equals(around.get((facing + 1) % 4));
        facing = (facing + (isLeft ? 1 : 3)) % 4;
        return isLeft ? "left" : "right";
    }

    boolean isOnBoard(Tile tile) {
        return 0 <= tile.x() && tile.x() < width && 0 <= tile.y() && tile.y() < height;
    }

    // Each line is JSON with no spaces, so a search for text will do.
    static boolean senses(String percept, String signal) {
        return percept.contains("\"" + signal + "\":true");
    }

    static int side(String board, String name) {
        Matcher found = Pattern.compile("\"" + name + "\":(\\d+)").matcher(board);
        return found.find() ? Integer.parseInt(found.group(1)) : 99; // The size may be hidden.
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        StarterAgent agent = null;
        while (input.hasNextLine()) {
            String line = input.nextLine();
            if (line.startsWith("{\"board\"")) { // A new game. It needs no answer.
                agent = new StarterAgent(line);
            } else if (line.startsWith("{\"percept\"")) {
                System.out.println(agent.act(line));
            }
        }
    }
}
