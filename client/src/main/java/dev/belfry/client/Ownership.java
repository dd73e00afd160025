package dev.belfry.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who may publish or delete a DAG.
 *
 * @param owner null if no source has it, or if it is not published
 */
public record Ownership(String dagId, @Nullable String owner) {
  /**
   * The source of {@code up --dags}. That is one person's machine, so a document without a source
   * may change its DAGs too.
   */
  public static final String FOLDER = "folder";

  /** Why this source may not change the DAG, if it may not. */
  public Optional<String> objection(@Nullable String source, boolean takeOver) {
    boolean allowed =
        owner == null || owner.equals(source) || (source == null ? owner.equals(FOLDER) : takeOver);
    return allowed
        ? Optional.empty()
        : Optional.of(
            elsewhere(source)
                + (source == null
                    ? "; name that source, as with --source " + owner
                    : "; give yours another dag_id, or use `belfry publish --source "
                        + source
                        + " --take-over`"));
  }

  /** A prune must not reach a DAG that has changed hands since it looked. */
  public Optional<String> objectionToPrune(@Nullable String source) {
    return source == null || source.equals(owner)
        ? Optional.empty()
        : Optional.of(elsewhere(source));
  }

  /** Whether a document was rejected for who sent it, and not for what it says. */
  public boolean isObjection(String error) {
    return error.startsWith(elsewhere(null));
  }

  /** The owner once this source's document is accepted. */
  public @Nullable String after(@Nullable String source) {
    return source == null ? owner : source;
  }

  private String elsewhere(@Nullable String source) {
    return dagId
        + " belongs to "
        + (owner == null ? "no source" : "the source " + owner)
        + (source == null ? "" : ", not to " + source);
  }
}
