package io.halite.server.http;

import com.google.common.net.InetAddresses;
import io.halite.error.ErrorCode;
import io.halite.server.core.ServerSettings;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;

/** Keeps other sites' pages from using a visitor's browser to reach the server. */
record Sites(ServerSettings settings) {
  /** A site can point its own name at this address, but it cannot own an address or localhost. */
  void checkHost(Request request) {
    String host = Request.getServerName(request);
    if (!host.equalsIgnoreCase("localhost")
        && settings.hostNames().stream().noneMatch(host::equalsIgnoreCase)
        && !InetAddresses.isUriInetAddress(host)) {
      throw new Refusal(
          HttpStatus.MISDIRECTED_REQUEST_421,
          ErrorCode.PERMISSION_DENIED.error(
              "The server does not answer to the name " + host + "; see --host-name"));
    }
  }

  /** Lets the pages of a listed origin read the reply, and tells whether this is one. */
  boolean checkOrigin(Request request, HttpFields.Mutable reply) {
    String origin = request.getHeaders().get(HttpHeader.ORIGIN);
    if (origin == null) {
      return false;
    }
    if (settings.origins().stream().anyMatch(origin::equalsIgnoreCase)) {
      reply.put(HttpHeader.ACCESS_CONTROL_ALLOW_ORIGIN, origin);
      reply.put(HttpHeader.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE");
      reply.put(HttpHeader.ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, Content-Type");
      reply.put(HttpHeader.VARY, "Origin");
      return true;
    }
    String scheme = settings.listening().tls() == null ? "http://" : "https://";
    if (!origin.equalsIgnoreCase(scheme + request.getHeaders().get(HttpHeader.HOST))) {
      throw ErrorCode.PERMISSION_DENIED.error(
          "The pages of " + origin + " may not call the server; see --origin");
    }
    return false;
  }
}
