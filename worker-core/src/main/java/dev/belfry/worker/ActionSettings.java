package dev.belfry.worker;

import dev.belfry.model.Plugins;
import java.nio.file.Path;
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
    Mailer mailer) {}
