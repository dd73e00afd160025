package dev.belfry.worker;

import dev.belfry.templates.Reference;
import dev.belfry.text.InvalidValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The operator's secrets, vars and variables, as one attempt uses them. */
final class Secrets {
  private static final String SECRET_PREFIX = "BELFRY_SECRET_";
  private static final String VAR_PREFIX = "BELFRY_VAR_";

  /**
   * A secret that an action did not name is masked too, unless it is so short that it would match
   * by chance.
   */
  private static final int MIN_UNNAMED = 6;

  /** A variable of the worker with such a name is shown nowhere either. */
  private static final Pattern SENSITIVE =
      Pattern.compile("(?i)PASS|SECRET|TOKEN|CREDENTIAL|KEY$|KEY_ID|DSN|DATABASE_UR");

  private final ActionSettings settings;
  private final Masker masker = new Masker();

  Secrets(ActionSettings settings) {
    this.settings = settings;
    settings
        .environment()
        .forEach(
            (name, value) -> {
              if (name.startsWith(SECRET_PREFIX) && value.length() >= MIN_UNNAMED) {
                masker.add(name.substring(SECRET_PREFIX.length()), value);
              }
            });
    settings.mailer().credentials().forEach(masker::add);
  }

  Masker masker() {
    return masker;
  }

  static boolean isSecret(List<String> path) {
    return path.get(0).equals("secrets")
        || (path.get(0).equals("env") && path.size() > 1 && SENSITIVE.matcher(path.get(1)).find());
  }

  /**
   * The values of those that the references name, under {@code secrets}, {@code vars} and {@code
   * env}.
   */
  Map<String, Map<String, String>> namedIn(List<Reference> references) {
    Map<String, Map<String, String>> found =
        Map.of("secrets", new HashMap<>(), "vars", new HashMap<>(), "env", new HashMap<>());
    for (Reference reference : references) {
      Map<String, String> values = found.get(reference.root());
      String name = reference.path().size() > 1 ? reference.path().get(1) : "";
      if (values != null && name.matches("\\w+")) {
        valueOf(reference.root(), name).ifPresent(value -> values.put(name, value));
      }
    }
    return found;
  }

  private Optional<String> valueOf(String root, String name) {
    return switch (root) {
      case "vars" -> variable(VAR_PREFIX, name);
      case "env" ->
          Optional.ofNullable(settings.environment().get(name))
              .filter(value -> !name.startsWith("BELFRY_"));
      default -> secret(name);
    };
  }

  /** Read at each attempt, so that a rotated file takes effect without a restart. */
  private Optional<String> secret(String name) {
    Optional<String> secret =
        variable(SECRET_PREFIX, name)
            .or(
                () ->
                    Optional.ofNullable(settings.secretsFolder())
                        .map(folder -> folder.resolve(name))
                        .filter(Files::isRegularFile)
                        .map(Secrets::read));
    secret.ifPresent(value -> masker.add(name, value));
    return secret;
  }

  private Optional<String> variable(String prefix, String name) {
    return Optional.ofNullable(settings.environment().get(prefix + name))
        .or(
            () ->
                Optional.ofNullable(
                    settings.environment().get(prefix + name.toUpperCase(Locale.ROOT))));
  }

  private static String read(Path file) {
    try {
      // An editor adds the mark and the last line break, and nobody means them.
      return Files.readString(file).replaceAll("^\uFEFF|[\r\n]+\\z", "");
    } catch (IOException e) {
      throw new InvalidValue("cannot read the secret " + file.getFileName() + " as UTF-8 text");
    }
  }
}
