package io.halite.server.core;

import io.halite.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Loads the server's certificate. */
public final class Tls {
  private Tls() {}

  /** From a PKCS #12 or JKS file whose key has the password of the store. */
  public static SSLContext load(Path keyStore, char[] password) {
    try {
      KeyStore store = KeyStore.getInstance(keyStore.toFile(), password);
      if (!hasKey(store)) {
        throw new GeneralSecurityException("it holds no private key");
      }
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, password);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException failure) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The key store " + keyStore + " cannot be used: " + failure.getMessage(), failure);
    }
  }

  private static boolean hasKey(KeyStore store) throws GeneralSecurityException {
    for (String alias : Collections.list(store.aliases())) {
      if (store.isKeyEntry(alias)) {
        return true;
      }
    }
    return false;
  }
}
