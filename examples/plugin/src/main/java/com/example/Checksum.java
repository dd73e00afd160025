package com.example;

import dev.belfry.plugin.Action;
import dev.belfry.plugin.ActionContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/**
 * The action {@code plugin: {name: checksum, config: {file: …}}}, whose output is {@code sha256}.
 */
public final class Checksum implements Action {
  @Override
  public void run(ActionContext context) throws Exception {
    Path file = context.workdir().resolve(String.valueOf(context.config().get("file")));
    context.log("reading " + file.getFileName() + " for " + context.values().get("ds"));
    context.output(
        "sha256",
        HexFormat.of()
            .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file))));
  }
}
