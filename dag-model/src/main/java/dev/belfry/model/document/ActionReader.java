package dev.belfry.model.document;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.InvalidValue;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads one action. */
final class ActionReader {
  static final List<String> KEYS = List.of("shell", "http", "email", "plugin", "noop");

  private static final List<String> METHODS =
      List.of("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS");
  private static final Set<String> MANAGED_HEADERS =
      Set.of("connection", "content-length", "expect", "host", "upgrade");

  private final TemplateScope scope;

  ActionReader(TemplateScope scope) {
    this.scope = scope;
  }

  /** The field's name is the kind of action. */
  ActionSpec read(Field action) {
    action.required();
    return switch (action.name()) {
      case "shell" -> shell(action);
      case "http" -> http(action);
      case "email" -> email(action);
      case "plugin" -> plugin(action);
      default -> {
        if (!action.flag(true)) {
          action.error("false is no action", "write noop: true");
        }
        yield new ActionSpec.Noop();
      }
    };
  }

  private ActionSpec shell(Field shell) {
    if (!shell.isMapping()) {
      return new ActionSpec.Shell(scope.template(shell).orElse(""), Map.of(), null);
    }
    shell.withKeys(List.of("run", "env", "cwd"));
    return new ActionSpec.Shell(
        scope.template(shell.get("run").required()).orElse(""),
        templates(shell.get("env"), "[A-Za-z_]\\w*", "a variable"),
        scope.template(shell.get("cwd")).orElse(null));
  }

  private ActionSpec http(Field http) {
    if (!http.isMapping()) {
      return new ActionSpec.Http(url(http), null, Map.of(), null, null, null);
    }
    http.withKeys(List.of("url", "method", "headers", "json", "body", "timeout"));
    if (http.get("json").isSet() && http.get("body").isSet()) {
      http.get("body").error("a request has json or body, but not both", null);
    }
    http.get("json").leaves().forEach(scope::template);
    for (Field header : http.get("headers").entries()) {
      if (MANAGED_HEADERS.contains(header.name().toLowerCase(Locale.ROOT))) {
        header.error("this header is set by the HTTP client", null);
      }
    }
    return new ActionSpec.Http(
        url(http.get("url").required()),
        http.get("method").as(ActionReader::method).orElse(null),
        templates(http.get("headers"), "[\\w!#$%&'*+.^`|~-]+", "a header"),
        http.get("json").plain(),
        scope.template(http.get("body")).orElse(null),
        http.get("timeout").positiveDuration().orElse(null));
  }

  private String url(Field field) {
    String url = scope.template(field).orElse("").strip();
    if (field.isSet() && !url.matches("(?is)(https?://.|\\{[{%]).*")) {
      field.error("'" + url + "' is no URL", "start it with https:// or http://");
    }
    return url;
  }

  private static String method(String text) {
    return METHODS.stream()
        .filter(text.strip()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidValue(
                    "'" + text + "' is no HTTP method", Spelling.hint(text, METHODS).orElse(null)));
  }

  private ActionSpec email(Field email) {
    if (!email.isMapping()) {
      return new ActionSpec.Email(addresses(email), List.of(), null, null);
    }
    email.withKeys(
        List.of("to", "cc", "subject", "html"),
        Map.of("body", "use html", "html_content", "use html"));
    List<String> to = addresses(email.get("to").required());
    if (to.isEmpty() && email.get("to").isSet()) {
      email.get("to").error("it names nobody", null);
    }
    return new ActionSpec.Email(
        to,
        addresses(email.get("cc")),
        scope.template(email.get("subject")).orElse(null),
        scope.template(email.get("html")).orElse(null));
  }

  private List<String> addresses(Field list) {
    List<String> addresses = new ArrayList<>();
    for (Field item : list.items()) {
      scope
          .template(item)
          .ifPresent(
              address -> {
                if (!address.contains("@") && !address.contains("{")) {
                  item.error("'" + address + "' is no mail address", null);
                }
                addresses.add(address);
              });
    }
    return addresses;
  }

  private ActionSpec plugin(Field plugin) {
    if (!plugin.isMapping()) {
      return new ActionSpec.FromPlugin(plugin.as(Scalars::id).orElse(""), Map.of());
    }
    plugin.withKeys(List.of("name", "config")).get("config").leaves().forEach(scope::template);
    return new ActionSpec.FromPlugin(
        plugin.get("name").required().as(Scalars::id).orElse(""),
        plugin.get("config").plainMapping());
  }

  private Map<String, String> templates(Field mapping, String namePattern, String what) {
    Map<String, String> templates = new LinkedHashMap<>();
    for (Field entry : mapping.entries()) {
      if (!entry.name().matches(namePattern)) {
        entry.error("this cannot be the name of " + what, null);
      }
      templates.put(entry.name(), scope.template(entry).orElse(""));
    }
    return templates;
  }
}
