package dev.belfry.cli.tangle.egg;

import dev.belfry.cli.tangle.hen.Hen;

/** Half of a cycle, for the architecture test to find. */
public record Egg(Hen laidBy) {}
