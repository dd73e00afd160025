package dev.belfry.templates.values;

/** Null, which inside the language is a value like any other. */
public enum None {
  NONE
}
