"""The course's statistics, each written as its formula for a learner to read."""
