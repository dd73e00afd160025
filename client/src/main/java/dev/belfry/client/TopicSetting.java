package dev.belfry.client;

import java.util.function.Predicate;

/**
 * A setting that Belfry gives to a topic.
 *
 * @param suffices whether another value, found on a topic that exists, does as well
 */
public record TopicSetting(String key, String value, Need need, Predicate<String> suffices) {
  /** What happens if a topic has a value that does not suffice, or Kafka refuses Belfry's. */
  public enum Need {
    /** It is put right, or else the scheduler does not start. */
    REQUIRED,
    /** It is put right, or else the scheduler warns. */
    WANTED,
    /** It is given only to a new topic. The scheduler warns, and leaves it to the operator. */
    INITIAL
  }

  static final long UNLIMITED = -1;

  static TopicSetting exactly(String key, Object value, Need need) {
    return new TopicSetting(key, value.toString(), need, value.toString()::equalsIgnoreCase);
  }

  static TopicSetting atLeast(String key, long value, long least, Need need) {
    return new TopicSetting(
        key,
        Long.toString(value),
        need,
        found -> Long.parseLong(found) == UNLIMITED || Long.parseLong(found) >= least);
  }

  static TopicSetting tuning(String key, long value) {
    return new TopicSetting(key, Long.toString(value), Need.INITIAL, found -> true);
  }

  public boolean isRequired() {
    return need == Need.REQUIRED;
  }

  @Override
  public String toString() {
    return key + "=" + value;
  }
}
