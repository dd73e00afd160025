package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a task or a callback runs. Its strings are templates. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ActionSpec.Shell.class, name = "shell"),
  @JsonSubTypes.Type(value = ActionSpec.Http.class, name = "http"),
  @JsonSubTypes.Type(value = ActionSpec.Email.class, name = "email"),
  @JsonSubTypes.Type(value = ActionSpec.FromPlugin.class, name = "plugin"),
  @JsonSubTypes.Type(value = ActionSpec.Noop.class, name = "noop")
})
public sealed interface ActionSpec {
  record Shell(String run, Map<String, String> env, @Nullable String cwd) implements ActionSpec {}

  record Http(
      String url,
      @Nullable String method,
      Map<String, String> headers,
      @Nullable Object json,
      @Nullable String body,
      @Nullable Duration timeout)
      implements ActionSpec {}

  record Email(List<String> to, List<String> cc, @Nullable String subject, @Nullable String html)
      implements ActionSpec {}

  record FromPlugin(String name, Map<String, @Nullable Object> config) implements ActionSpec {}

  record Noop() implements ActionSpec {}
}
