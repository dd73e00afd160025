package dev.belfry.schemas;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Reads certificates and keys from PEM text, whose line breaks a properties file may have lost. */
final class Pem {
  private Pem() {}

  static Certificate[] certificates(String text) throws GeneralSecurityException {
    List<Certificate> found = new ArrayList<>();
    for (byte[] block : blocks(text, "CERTIFICATE")) {
      found.add(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(block)));
    }
    if (found.isEmpty()) {
      throw new GeneralSecurityException("the PEM text has no BEGIN CERTIFICATE");
    }
    return found.toArray(Certificate[]::new);
  }

  static PrivateKey privateKey(String text, String algorithm, char[] password)
      throws GeneralSecurityException, IOException {
    List<byte[]> plain = blocks(text, "PRIVATE KEY");
    List<byte[]> encrypted = blocks(text, "ENCRYPTED PRIVATE KEY");
    if (plain.isEmpty() && encrypted.isEmpty()) {
      throw new GeneralSecurityException(
          "the PEM text has no key in PKCS#8 form; `openssl pkcs8 -topk8` converts one");
    }
    return KeyFactory.getInstance(algorithm)
        .generatePrivate(
            plain.isEmpty()
                ? decrypt(encrypted.get(0), password)
                : new PKCS8EncodedKeySpec(plain.get(0)));
  }

  private static PKCS8EncodedKeySpec decrypt(byte[] block, char[] password)
      throws GeneralSecurityException, IOException {
    var key = new EncryptedPrivateKeyInfo(block);
    // For the scheme that OpenSSL uses by default, Java 17 has the cipher's name in the parameters.
    String scheme =
        key.getAlgName().startsWith("PBEWith")
            ? key.getAlgName()
            : key.getAlgParameters().toString();
    Cipher cipher = Cipher.getInstance(scheme);
    try {
      cipher.init(
          Cipher.DECRYPT_MODE,
          SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec(password)),
          key.getAlgParameters());
      return key.getKeySpec(cipher);
    } catch (GeneralSecurityException e) {
      throw new GeneralSecurityException("ssl.key.password does not open the key");
    }
  }

  private static List<byte[]> blocks(String text, String label) {
    return Pattern.compile("-BEGIN " + label + "-+([^-]+)-+END " + label + "-")
        .matcher(text)
        .results()
        .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
        .toList();
  }
}
