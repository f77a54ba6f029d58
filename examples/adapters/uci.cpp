// Plays a MyAI.cpp that was written for UC Irvine's simulator. In the agent's folder:
//
//   c++ -I. -o agent uci.cpp MyAI.cpp
//   womper eval exam.txt --hide-size --harmless-climb --agent ./agent

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <memory>
#include <string>

#include "MyAI.hpp"

static const char* word_for(Agent::Action action) {
    switch (action) {
        case Agent::FORWARD: return "forward";
        case Agent::TURN_LEFT: return "left";
        case Agent::TURN_RIGHT: return "right";
        case Agent::GRAB: return "grab";
        case Agent::SHOOT: return "shoot";
        case Agent::CLIMB: return "climb";
    }
    return "no action";
}

int main() {
    // Whatever the agent prints must not pass for an answer.
    const int answers = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::unique_ptr<MyAI> agent;
    for (std::string line; std::getline(std::cin, line);) {
        const auto has = [&](const std::string& text) { return line.find(text) != line.npos; };
        const auto senses = [&](const std::string& name) { return has('"' + name + "\":true"); };
        if (has("{\"board\"")) {
            if (!has("\"classic\"")) {
                std::cerr << "this agent needs --game classic\n";
                return 1;
            }
            agent.reset(new MyAI());
        } else if (has("{\"percept\"")) {
            const Agent::Action action = agent->getAction(
                senses("stench"), senses("breeze"), senses("glitter"), senses("bump"), senses("scream"));
            dprintf(answers, "%s\n", word_for(action));
        }
    }
}
