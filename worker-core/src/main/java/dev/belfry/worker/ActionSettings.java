package dev.belfry.worker;

import dev.belfry.model.Plugins;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.web.Proxies;
import dev.belfry.schemas.web.WebClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a worker gives to its actions.
 *
 * @param scratch a folder of this worker's own, which only its user can read
 * @param environment the worker's own, with its secrets and vars
 */
public record ActionSettings(
    Path workdir,
    Path scratch,
    @Nullable Path secretsFolder,
    Map<String, String> environment,
    Plugins plugins,
    WebClient web,
    Mailer mailer,
    Seal seal) {
  private static final Duration CONNECT_TIMEOUT = Duration.ofMinutes(1);

  public static ActionSettings of(
      Path workdir,
      Path scratch,
      @Nullable Path secretsFolder,
      Map<String, String> environment,
      Plugins plugins,
      ClientConfig config) {
    var web =
        new WebClient(
            config.tlsBesidePublic("http.").orElse(null),
            new Proxies(environment),
            CONNECT_TIMEOUT);
    return new ActionSettings(
        workdir,
        scratch,
        secretsFolder,
        environment,
        plugins,
        web,
        new Mailer(config, web),
        Seal.of(config));
  }
}
