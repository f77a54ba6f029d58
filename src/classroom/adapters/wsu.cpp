// Plays an Agent.cc that was written for Washington State's simulator. In the agent's folder:
//
//   c++ -I. -o agent wsu.cpp Agent.cc Action.cc Location.cc Orientation.cc Percept.cc
//   womper eval exam.txt --course wsu --agent ./agent

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>

#include "Agent.h"

static unsigned episode = 0;

// An agent that seeds by the clock gets the game's number instead.
extern "C" void srand(unsigned seed) { srandom(seed > 1000000000 ? episode : seed); }

// A member that the agent forgets to set is zero, as in a new process, and not the last game's.
void* operator new(std::size_t size) {
    if (void* memory = std::calloc(size + 1, 1)) return memory;
    throw std::bad_alloc();
}

static const char* word_for(Action action) {
    switch (action) {
        case GOFORWARD: return "forward";
        case TURNLEFT: return "left";
        case TURNRIGHT: return "right";
        case GRAB: return "grab";
        case SHOOT: return "shoot";
        case CLIMB: return "climb";
    }
    // In the course, anything but an action only costs its point.
    return "sense";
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
            episode = std::stoul(line.substr(line.find_first_of("0123456789")));
            srand(episode);
            // Only for another try at the same world does the agent keep what it has learnt.
            if (!agent || !has("\"try\"")) {
                // The old agent may save for the new one as it ends.
                agent.reset();
                agent.reset(new Agent());
            }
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
