package dev.belfry.templates.values;

import java.util.List;

/** What the filter {@code words} gives: a word of a script for each item. */
public record Words(List<String> items) {}
