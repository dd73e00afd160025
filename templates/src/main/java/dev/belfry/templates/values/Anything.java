package dev.belfry.templates.values;

/** Stands, while a template is checked, for a value whose type only a run will show. */
public enum Anything {
  ANY;

  /** Whatever reads this text as a number must not be refused for it. */
  @Override
  public String toString() {
    return "1";
  }
}
