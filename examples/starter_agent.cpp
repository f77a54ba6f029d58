// A Wumpus agent to start from. It visits the tiles that are plainly safe, and never shoots.
//
//   c++ -std=c++17 -o agent starter_agent.cpp
//   womper eval --sample 1000 --agent ./agent

#include <array>
#include <iostream>
#include <optional>
#include <set>
#include <string>
#include <vector>

using Tile = std::pair<int, int>;

// Each line is JSON with no spaces, so a search for text will do.
bool has(const std::string& line, const std::string& text) {
    return line.find(text) != std::string::npos;
}

bool senses(const std::string& percept, const std::string& signal) {
    return has(percept, '"' + signal + "\":true");
}

int side(const std::string& board, const std::string& name) {
    const std::string key = '"' + name + "\":";
    // The size may be hidden.
    return has(board, key) ? std::stoi(board.substr(board.find(key) + key.size())) : 99;
}

struct Agent {
    std::vector<Tile> path{{0, 0}};
    std::set<Tile> tried{{0, 0}}, safe{{0, 0}};
    int width, height;
    int facing;  // east, north, west, south
    bool has_gold = false;

    explicit Agent(const std::string& board)
        : width(side(board, "width")),
          height(side(board, "height")),
          facing(has(board, "\"classic\"") ? 0 : 1) {}

    std::string act(const std::string& percept) {
        if (senses(percept, "bump")) {  // The last step hit a wall, so the robot did not move.
            path.pop_back();
        }
        const auto [x, y] = path.back();
        const std::array<Tile, 4> around{{{x + 1, y}, {x, y + 1}, {x - 1, y}, {x, y - 1}}};
        const bool is_quiet = !senses(percept, "breeze") && !senses(percept, "stench");
        std::optional<Tile> fresh;
        for (const Tile& tile : around) {
            const auto [a, b] = tile;
            if (is_quiet && 0 <= a && a < width && 0 <= b && b < height) {
                safe.insert(tile);
            }
            if (!fresh && !has_gold && safe.count(tile) && !tried.count(tile)) {
                fresh = tile;
            }
        }
        if (senses(percept, "gold")) {
            has_gold = true;
            return "grab";
        }
        if (!fresh && path.size() == 1) {
            return "climb";
        }
        const Tile goal = fresh ? *fresh : path[path.size() - 2];
        if (goal == around[facing]) {
            fresh ? path.push_back(goal) : path.pop_back();
            tried.insert(goal);
            return "forward";
        }
        const bool is_left = goal == around[(facing + 1) % 4];
        facing = (facing + (is_left ? 1 : 3)) % 4;
        return is_left ? "left" : "right";
    }
};

int main() {
    std::optional<Agent> agent;
    for (std::string line; std::getline(std::cin, line);) {
        if (has(line, "{\"board\"")) {  // A new game. It needs no answer.
            agent.emplace(line);
        } else if (has(line, "{\"percept\"")) {
            std::cout << agent->act(line) << std::endl;
        }
    }
}
