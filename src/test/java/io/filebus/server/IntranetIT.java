package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSearchRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryOperationInterceptor;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.Modification;
import com.unboundid.ldap.sdk.ModificationType;
import com.unboundid.ldap.sdk.OperationType;
import io.filebus.project.Documents;
import io.filebus.testing.Artemis;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Keystore;
import io.filebus.testing.MailServer;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One server as a company runs it: HTTPS, a proxy, a directory, PostgreSQL, Artemis and mail, with awkward passwords. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class IntranetIT {
    private static final String MARK = "tell-nobody";
    private static final String SECRET = MARK + "${x}$${y:z}\\;'\" #&%20=";
    private static final String BASE = "dc=example,dc=org";
    private static final String ANN = "cn=Nowak\\, Ann (IT)," + BASE;

    private final Postgres postgres = Postgres.own();
    private final Server server = new Server();
    private InMemoryDirectoryServer directory;
    private Path keystore;
    private HttpClient https;
    private Artemis broker;
    private MailServer mail;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        keystore = folder.resolve("my key.p12");
        SSLContext tls = Keystore.create(keystore, SECRET).context();
        https = HttpClient.newBuilder().sslContext(tls).build();
        mail = new MailServer(tls, SECRET);
        broker = new Artemis(folder.resolve("broker"), SECRET);
        startDirectory();
        server.withStore(storeWithPassword())
                .set("SECRET_KEY", SECRET)
                .set("TLS_KEYSTORE", keystore.toString())
                .set("TLS_KEYSTORE_PASSWORD", SECRET)
                .set("TRUSTED_PROXIES", "127.0.0.1")
                .set("LDAP_URL", "ldap://127.0.0.1:" + directory.getListenPort())
                .set("LDAP_BASE", BASE)
                .set("LDAP_BIND_DN", "cn=reader")
                .set("LDAP_BIND_PASSWORD", SECRET)
                .set("LDAP_ADMINISTRATORS", "cn=it," + BASE)
                .set("LDAP_VIEWERS", "cn=gone," + BASE + "; cn=staff," + BASE)
                .set("LDAP_RECHECK_SECONDS", "0")
                .set("BROKER_URL", broker.url() + "?trustStorePassword=a,b=" + MARK)
                .set("BROKER_USER", "filebus")
                .set("BROKER_PASSWORD", SECRET)
                .set("SMTP_HOST", "127.0.0.1")
                .set("SMTP_PORT", "" + mail.starttlsPort())
                .set("SMTP_USER", "alerts")
                .set("SMTP_PASSWORD", SECRET)
                .set("ALERT_TO", "ops@example.com")
                .withProperty("javax.net.ssl.trustStore", keystore.toString())
                .withProperty("javax.net.ssl.trustStorePassword", SECRET)
                .start();

        assertThat(server.console()).contains("Runs wait for the broker");
        assertThat(session().status("/health/ready")).isEqualTo(503);
        broker.start();
    }

    private void startDirectory() throws Exception {
        var config = new InMemoryDirectoryServerConfig(BASE);
        config.setSchema(null);
        config.addAdditionalBindCredentials("cn=reader", SECRET);
        config.setAuthenticationRequiredOperationTypes(OperationType.SEARCH);
        config.setListenerConfigs(
                InMemoryListenerConfig.createLDAPConfig("test", InetAddress.getLoopbackAddress(), 0, null));
        config.addInMemoryOperationInterceptor(new NestedGroups());
        directory = new InMemoryDirectoryServer(config);
        directory.add("dn: " + BASE, "objectClass: domain");
        directory.add(
                "dn: " + ANN,
                "objectClass: user",
                "sAMAccountName: Ann",
                "userPrincipalName: ann@example.org",
                "userAccountControl: 512",
                "userPassword: " + SECRET);
        for (String name : List.of("bob", "eve", "admin")) {
            directory.add(
                    "dn: uid=" + name + "," + BASE, "objectClass: person", "uid: " + name, "userPassword: " + SECRET);
        }
        directory.add("dn: cn=it," + BASE, "objectClass: group", "member: " + ANN, "member: uid=admin," + BASE);
        directory.add("dn: cn=staff," + BASE, "objectClass: group", "nested: " + ANN, "memberUid: bob");
        directory.startListening();
    }

    /** Stands in for Active Directory's rule for nested groups: a group lists its indirect members as {@code nested}. */
    private static final class NestedGroups extends InMemoryOperationInterceptor {
        @Override
        public void processSearchRequest(InMemoryInterceptedSearchRequest intercepted) {
            Filter filter = intercepted.getRequest().getFilter();
            if ("1.2.840.113556.1.4.1941".equals(filter.getMatchingRuleID())) {
                var request = intercepted.getRequest().duplicate();
                request.setFilter(Filter.createEqualityFilter("nested", filter.getAssertionValue()));
                intercepted.setRequest(request);
            }
        }
    }

    private Database storeWithPassword() throws IOException {
        Database open = postgres.database();
        open.execute("create role keeper superuser login password '" + SECRET.replace("'", "''") + "'");
        Path rules = Path.of(open.rows("show hba_file").getFirst());
        Files.writeString(rules, "host all keeper 127.0.0.1/32 scram-sha-256\n" + Files.readString(rules));
        open.rows("select pg_reload_conf()");
        await().untilAsserted(() -> assertThatThrownBy(new Database(open.name(), open.url(), "keeper", MARK)::connect));
        return new Database(open.name(), open.url(), "keeper", SECRET);
    }

    @AfterAll
    void stop() throws Exception {
        server.close();
        broker.close();
        mail.close();
        directory.close();
        postgres.close();
    }

    private Session session(String... headers) {
        return new Session(https, "https://127.0.0.1:" + server.port(), headers);
    }

    private Session token(String token) {
        return session("Authorization", "Bearer " + token);
    }

    @Test
    void httpsHasOurKeyAndSecureCookiesAndTheProxyIsBelieved() {
        assertThat(server.console()).contains("https://127.0.0.1:" + server.port());
        assertThatThrownBy(() -> new Session(server).get("/health/ready")).hasCauseInstanceOf(IOException.class);
        var login = session("X-Forwarded-For", "192.0.2.7", "X-Forwarded-Proto", "https")
                .logIn("admin", Server.PASSWORD);
        assertThat(login.headers().firstValue("Location")).hasValue("/");
        assertThat(login.headers().allValues("Set-Cookie"))
                .isNotEmpty()
                .allMatch(cookie -> cookie.contains("Secure") && cookie.contains("SameSite=Lax"));
        assertThat(token(Server.TOKEN).get("/api/audit?user=admin").body()).contains("from 192.0.2.7");
        assertThat(session().logIn("admin", Server.PASSWORD).headers().allValues("Set-Cookie"))
                .isNotEmpty()
                .allMatch(cookie -> cookie.contains("Secure"));
    }

    @Test
    void aStandaloneBrokerCarriesRunsAndMessagesAlsoAfterAKill() throws IOException {
        Session admin = token(Server.TOKEN);
        String in = "'parameters':[{'name':'n','type':'Integer'}],'operators':[{'name':'in','type':'inputParameters'},";
        Map.of(
                        "sender", "{" + in + "{'name':'out','type':'outputQueue','from':'in','queue':'receiver'}]}",
                        "receiver", "{'enabled':true," + in + Feed.BUS + "],'triggers':[{'type':'queue'}]}")
                .forEach((name, project) -> admin.send("PUT", "/api/projects/" + name, project.replace('\'', '"')));
        Callable<List<String>> received =
                () -> admin.get("/api/projects/receiver/rows").body().lines().toList();

        admin.send("POST", "/api/projects/sender/runs", "{\"parameters\":{\"n\":1}}");
        Feed.soon().until(received, List.of("{\"n\":1}")::equals);

        broker.kill();
        assertThat(admin.send("POST", "/api/projects/sender/runs", "{\"parameters\":{\"n\":2}}")
                        .body())
                .contains("queued");
        broker.start();
        Feed.soon().until(received, List.of("{\"n\":1}", "{\"n\":2}")::equals);
    }

    @Test
    void anAlertGoesOutOverStarttlsWithALogin() {
        token(Server.TOKEN).send("POST", "/api/alerts/test", "");
        Feed.soon().until(() -> mail.subjects().contains("[Filebus] Test"));
    }

    @Test
    void theDirectoryGivesRolesAndTakesThemAway() throws LDAPException {
        for (List<String> login : List.of(
                List.of("ann", ""),
                List.of("ann", "wrong"),
                List.of("a*", SECRET),
                List.of("eve", SECRET),
                List.of("admin", SECRET))) {
            assertThat(session().logIn(login.get(0), login.get(1)).body())
                    .as("%s", login)
                    .contains("is wrong");
        }
        Session bob = session();
        bob.logIn("bob", SECRET);
        assertThat(List.of(bob.status("/nodes.xhtml"), bob.status("/users.xhtml")))
                .containsExactly(200, 403);

        Session ann = session();
        ann.logIn("Ann@example.org", SECRET);
        assertThat(ann.status("/users.xhtml")).isEqualTo(200);
        Session admin = token(Server.TOKEN);
        Session script = token(Documents.parse(admin.send("POST", "/api/users/ann/tokens", "{\"label\":\"x\"}")
                        .body())
                .asJsonObject()
                .getString("token"));
        assertThat(script.send("DELETE", "/api/users/admin", "").body()).contains("last administrator");
        assertThat(script.send("PUT", "/api/users/admin/role", "{\"role\":\"viewer\"}")
                        .statusCode())
                .isEqualTo(409);
        assertThat(admin.send("PUT", "/api/users/ann/role", "{\"role\":\"viewer\"}")
                        .body())
                .contains("in the directory");

        directory.modify("cn=it," + BASE, new Modification(ModificationType.DELETE, "member", ANN));
        assertThat(List.of(ann.status("/users.xhtml"), script.status("/api/users"), script.status("/api/nodes")))
                .containsExactly(403, 403, 200);
        directory.modify(ANN, new Modification(ModificationType.REPLACE, "userAccountControl", "514"));
        assertThat(List.of(ann.status("/nodes.xhtml"), script.status("/api/nodes")))
                .containsExactly(302, 401);

        directory.shutDown(true);
        assertThat(bob.status("/nodes.xhtml")).isEqualTo(302);
        assertThat(session().logIn("admin", Server.PASSWORD).statusCode()).isEqualTo(302);
    }

    @Test
    void healthFollowsTheStoreAndNoSecretIsLeftAnywhere() throws Exception {
        Session admin = token(Server.TOKEN);
        String url = "jdbc:postgresql://127.0.0.1:" + Server.freePort() + "/x?password=" + MARK;
        var said = new StringBuilder();
        said.append(admin.send(
                        "PUT",
                        "/api/connections/erp",
                        Documents.write(new io.filebus.project.Connection.Database(url, "u", SECRET)))
                .body());
        said.append(admin.send("POST", "/api/connections/erp/test", "").body());
        said.append(
                admin.send("POST", "/api/users", "{\"name\":\"x\",\"role\":\"viewer\",\"password\":[\"" + MARK + "\"]}")
                        .body());
        said.append(admin.send("POST", "/api/users", "{\"password\":\"" + MARK).body());
        List.of("/api/connections", "/api/users", "/api/audit", "/health", "/metrics", "/openapi")
                .forEach(path -> said.append(admin.get(path).body()));
        var download = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + server.port() + "/api/backup"))
                .header("Authorization", "Bearer " + Server.TOKEN);
        try (var zip = new ZipInputStream(https.send(download.build(), HttpResponse.BodyHandlers.ofInputStream())
                .body())) {
            while (zip.getNextEntry() != null) {
                said.append(new String(zip.readAllBytes(), StandardCharsets.UTF_8));
            }
        }
        assertThat(said).contains("\"sealed\":\"1.", "filebus_up{part=\"store\"} 1.0");

        // Another test may have just started the broker again.
        Feed.soon().until(() -> session().status("/health/ready") == 200);
        postgres.stop();
        try {
            String health = Feed.soon()
                    .until(() -> admin.get("/health").body(), body -> body.contains("\"store\",\"status\":\"DOWN\""));
            assertThat(health).contains("{\"name\":\"broker\",\"status\":\"UP\"");
            assertThat(session().status("/health/ready")).isEqualTo(503);
            assertThat(admin.get("/metrics").body()).contains("filebus_up{part=\"store\"} 0.0");
            assertThat(session().logIn("admin", Server.PASSWORD).body()).contains("cannot check the password now");
            said.append(health).append(admin.get("/api/projects").body());
        } finally {
            postgres.start();
        }
        Feed.soon().until(() -> session().status("/health/ready") == 200);

        assertThat(said + server.console()).doesNotContain(MARK, Server.PASSWORD, Server.TOKEN);
        assertThat(server.home().resolve("work/tls.p12")).doesNotExist();
        try (Stream<Path> files = Files.walk(server.home())) {
            assertThat(files.filter(file -> Files.isRegularFile(file)
                                    && !file.toString().endsWith(".jar"))
                            .filter(file -> {
                                String text =
                                        Server.unchecked(() -> Files.readString(file, StandardCharsets.ISO_8859_1));
                                return Stream.of(MARK, Server.PASSWORD, Server.TOKEN)
                                        .anyMatch(text::contains);
                            }))
                    .isEmpty();
        }
    }

    @Test
    void aWrongKeystorePasswordEndsWithOneLine() {
        try (var other = new Server().set("TLS_KEYSTORE", keystore.toString()).set("TLS_KEYSTORE_PASSWORD", MARK)) {
            assertThat(other.launch().awaitExit()).isEqualTo(1);
            assertThat(other.console().lines())
                    .singleElement()
                    .asString()
                    .contains("does not open it")
                    .doesNotContain(MARK);
        }
    }
}
