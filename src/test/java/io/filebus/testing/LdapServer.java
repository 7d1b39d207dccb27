package io.filebus.testing;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSimpleBindRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryOperationInterceptor;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;

/** A directory on a loopback address, with the user {@code ann} in the group {@link #STAFF}. */
public final class LdapServer implements AutoCloseable {
    public static final String BASE = "dc=example,dc=org";
    public static final String ANN = "uid=ann," + BASE;
    public static final String STAFF = "cn=staff," + BASE;
    public static final String PASSWORD = "ann's password";

    private final List<String> passwords = new CopyOnWriteArrayList<>();
    private final InMemoryDirectoryServer directory;
    private final String address;

    /** It offers StartTLS with the key, unless that is null. */
    public LdapServer(String address, SSLContext key) throws Exception {
        this.address = address;
        var config = new InMemoryDirectoryServerConfig(BASE);
        config.setSchema(null);
        config.setListenerConfigs(InMemoryListenerConfig.createLDAPConfig(
                "test", InetAddress.getByName(address), 0, key == null ? null : key.getSocketFactory()));
        config.addInMemoryOperationInterceptor(new InMemoryOperationInterceptor() {
            @Override
            public void processSimpleBindRequest(InMemoryInterceptedSimpleBindRequest bind) {
                passwords.add(bind.getRequest().getPassword().stringValue());
            }
        });
        directory = new InMemoryDirectoryServer(config);
        directory.add("dn: " + BASE, "objectClass: domain");
        directory.add("dn: " + ANN, "objectClass: person", "uid: ann", "userPassword: " + PASSWORD);
        directory.add("dn: " + STAFF, "objectClass: group", "member: " + ANN);
        directory.startListening();
    }

    public String url() {
        return "ldap://" + address + ":" + directory.getListenPort();
    }

    /** Those that it has been sent, in order. */
    public List<String> passwords() {
        return passwords;
    }

    @Override
    public void close() {
        directory.close();
    }
}
