package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Json;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Encrypts outputs that hold a secret, with keys that only workers have. The first key seals, and
 * any opens.
 */
public final class Seal {
  public static final String SETTING = "values.key";

  /**
   * What was sealed.
   *
   * @param secrets the stretches of the value that the next attempt must mask too
   */
  record Contents(String value, List<String> secrets) {}

  private static final int MIN_KEY = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final String FORMAT = "1:";

  private final List<String> keys;

  private Seal(List<String> keys) {
    this.keys = keys;
  }

  static Seal of(ClientConfig config) {
    List<String> keys = List.of(StringUtils.split(config.get(SETTING).orElse(""), ", \t\r\n"));
    if (keys.stream().anyMatch(key -> key.length() < MIN_KEY)) {
      throw new BelfryException(
          SETTING
              + " must list keys of at least "
              + MIN_KEY
              + " characters; `openssl rand -base64 32` makes one");
    }
    return new Seal(keys);
  }

  public static String newKey() {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(random(MIN_KEY));
  }

  boolean hasKey() {
    return !keys.isEmpty();
  }

  String seal(Contents contents) {
    byte[] nonce = random(NONCE_BYTES);
    try {
      byte[] encrypted =
          cipher(Cipher.ENCRYPT_MODE, keys.get(0), nonce)
              .doFinal(
                  Json.writeBytes(
                      Stream.concat(Stream.of(contents.value()), contents.secrets().stream())
                          .toList()));
      return FORMAT + Base64.getEncoder().encodeToString(ArrayUtils.addAll(nonce, encrypted));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Empty if none of the keys sealed it. */
  Optional<Contents> open(String sealed) {
    byte[] bytes = Base64.getDecoder().decode(sealed.substring(FORMAT.length()));
    for (String key : keys) {
      try {
        byte[] json =
            cipher(Cipher.DECRYPT_MODE, key, bytes)
                .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES);
        List<String> texts =
            ((List<?>) requireNonNull(Json.read(new String(json, UTF_8))))
                .stream().map(String::valueOf).toList();
        return Optional.of(new Contents(texts.get(0), texts.subList(1, texts.size())));
      } catch (GeneralSecurityException e) {
        // Another key may fit.
      }
    }
    return Optional.empty();
  }

  private static Cipher cipher(int mode, String key, byte[] startingWithNonce)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)), "AES"),
        new GCMParameterSpec(TAG_BITS, startingWithNonce, 0, NONCE_BYTES));
    return cipher;
  }

  private static byte[] random(int count) {
    byte[] bytes = new byte[count];
    new SecureRandom().nextBytes(bytes);
    return bytes;
  }
}
