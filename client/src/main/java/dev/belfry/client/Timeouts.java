package dev.belfry.client;

import java.util.Map;
import java.util.Set;

/**
 * Kafka refuses or stumbles on timeouts that do not fit each other. Where the user has chosen one,
 * Belfry's default for the other gives way.
 */
final class Timeouts {
  private static final String REQUEST = "request.timeout.ms";
  private static final String CALL = "default.api.timeout.ms";
  private static final String FETCH = "fetch.max.wait.ms";

  private Timeouts() {}

  static void fit(Map<String, Object> settings, Set<String> chosen) {
    int request = millis(settings, REQUEST);
    int call = millis(settings, CALL);
    if (call > 0 && call < request) {
      if (!chosen.contains(CALL)) {
        settings.put(CALL, request);
      } else if (!chosen.contains(REQUEST)) {
        settings.put(REQUEST, call);
      }
    }
    int longestFetch = millis(settings, REQUEST) / 2;
    if (!chosen.contains(FETCH) && millis(settings, FETCH) > longestFetch) {
      settings.put(FETCH, longestFetch);
    }
  }

  /** Zero if it is absent, or is no number, which Kafka's client then reports. */
  private static int millis(Map<String, Object> settings, String key) {
    String text = String.valueOf(settings.get(key));
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  }
}
