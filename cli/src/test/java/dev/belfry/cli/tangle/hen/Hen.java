package dev.belfry.cli.tangle.hen;

import dev.belfry.cli.tangle.egg.Egg;

/** Half of a cycle, for the architecture test to find. */
public record Hen(Egg hatchedFrom) {}
