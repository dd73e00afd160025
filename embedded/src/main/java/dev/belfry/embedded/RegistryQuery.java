package dev.belfry.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The parameters of a call to the registry. Clients send many that mean nothing here. */
final class RegistryQuery {
  private final Map<String, String> parameters = new HashMap<>();

  RegistryQuery(String raw) {
    for (String parameter : raw.split("&", -1)) {
      String[] parts = parameter.split("=", 2);
      parameters.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
    }
  }

  /** Python's client sends {@code True}. */
  boolean flag(String name) {
    return Boolean.parseBoolean(parameters.get(name));
  }

  /**
   * Whether a subject has the {@code subjectPrefix}. That may begin with {@code :*:} for every
   * context, or with {@code :.:} for the default one, which is the only one here.
   */
  boolean selects(String subject) {
    return subject.startsWith(
        parameters.getOrDefault("subjectPrefix", "").replaceFirst("^:[*.]:", ""));
  }

  /** The part of a list that is asked for. Nothing is ever deleted, and -1 is no limit. */
  <T> List<T> page(Stream<T> all) {
    int limit = flag("deletedOnly") ? 0 : number("limit", -1);
    return all.skip(Math.max(0, number("offset", 0)))
        .limit(limit < 0 ? Long.MAX_VALUE : limit)
        .toList();
  }

  private int number(String name, int otherwise) {
    try {
      return parameters.containsKey(name) ? Integer.parseInt(parameters.get(name)) : otherwise;
    } catch (NumberFormatException e) {
      throw new RegistryError(400, name + " must be a whole number.");
    }
  }
}
