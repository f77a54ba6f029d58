// Plays a MyAI.cpp that was written for UC Irvine's simulator. In the agent's folder:
//
//   c++ -I. -o agent uci.cpp MyAI.cpp
//   womper eval exam.txt --course uci --agent ./agent

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>

#include "MyAI.hpp"

static unsigned episode = 0;

// An agent that seeds by the clock gets the game's number instead.
extern "C" void srand(unsigned seed) { srandom(seed > 1000000000 ? episode : seed); }

// A member that the agent forgets to set is zero, as in a new process, and not the last game's.
void* operator new(std::size_t size) {
    if (void* memory = std::calloc(size + 1, 1)) return memory;
    throw std::bad_alloc();
}

static const char* word_for(Agent::Action action) {
    switch (action) {
        case Agent::FORWARD: return "forward";
        case Agent::TURN_LEFT: return "left";
        case Agent::TURN_RIGHT: return "right";
        case Agent::GRAB: return "grab";
        case Agent::SHOOT: return "shoot";
        case Agent::CLIMB: return "climb";
    }
    // In the course, anything but an action only costs its point.
    return "sense";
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
            episode = std::stoul(line.substr(line.find_first_of("0123456789")));
            srand(episode);
            agent.reset(new MyAI());
        } else if (has("{\"percept\"")) {
            const Agent::Action action = agent->getAction(
                senses("stench"), senses("breeze"), senses("glitter"), senses("bump"), senses("scream"));
            dprintf(answers, "%s\n", word_for(action));
        }
    }
}
