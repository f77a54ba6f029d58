// Plays an Agent.cc that was written for Washington State's simulator. In the agent's folder:
//
//   c++ -I. -o agent wsu.cpp Agent.cc Action.cc Location.cc Orientation.cc Percept.cc
//   womper eval exam.txt --hide-size --harmless-climb --tell-outcome --agent ./agent

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <memory>
#include <string>

#include "Agent.h"

static const char* word_for(Action action) {
    switch (action) {
        case GOFORWARD: return "forward";
        case TURNLEFT: return "left";
        case TURNRIGHT: return "right";
        case GRAB: return "grab";
        case SHOOT: return "shoot";
        case CLIMB: return "climb";
    }
    return "no action";
}

int main() {
    // Whatever the agent prints must not pass for an answer.
    const int answers = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::unique_ptr<Agent> agent;
    for (std::string line; std::getline(std::cin, line);) {
        const auto has = [&](const std::string& text) { return line.find(text) != line.npos; };
        const auto senses = [&](const std::string& name) { return has('"' + name + "\":true"); };
        if (has("{\"board\"")) {
            if (!has("\"classic\"")) {
                std::cerr << "this agent needs --game classic\n";
                return 1;
            }
            // Each game has a new world, so the agent must not keep what it has learnt.
            agent.reset(new Agent());
            agent->Initialize();
        } else if (has("{\"percept\"")) {
            Percept percept;
            percept.Stench = senses("stench");
            percept.Breeze = senses("breeze");
            percept.Glitter = senses("glitter");
            percept.Bump = senses("bump");
            percept.Scream = senses("scream");
            dprintf(answers, "%s\n", word_for(agent->Process(percept)));
        } else if (has("{\"outcome\"")) {
            const std::string key = "\"score\":";
            agent->GameOver(std::stoi(line.substr(line.find(key) + key.size())));
        }
    }
}
