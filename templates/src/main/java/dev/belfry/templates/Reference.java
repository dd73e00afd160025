package dev.belfry.templates;

import java.util.List;
import java.util.Optional;

/**
 * A name that a template reads, with the keys below it as far as they are written out: {@code
 * outputs.extract.path} is three steps, and {@code outputs[name]} one.
 *
 * @param guarded whether a condition or a default may spare the template from needing it
 */
public record Reference(List<String> path, boolean guarded) {
  public String root() {
    return path.get(0);
  }

  /** The key below the root. */
  public Optional<String> key() {
    return path.stream().skip(1).findFirst();
  }
}
