package io.filebus.security;

import io.filebus.home.Environment;
import io.filebus.store.Role;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.naming.AuthenticationException;
import javax.naming.NameNotFoundException;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.PartialResultException;
import javax.naming.directory.Attribute;
import javax.naming.directory.DirContext;
import javax.naming.directory.SearchControls;
import javax.naming.directory.SearchResult;
import javax.naming.ldap.LdapName;
import org.apache.commons.lang3.StringUtils;

/** The LDAP server or Active Directory of the {@code FILEBUS_LDAP_} variables. JNDI escapes each filter's arguments. */
final class Directory {
    private static final String USERS = "(|(uid={0})(sAMAccountName={0})(userPrincipalName={0}))";
    private static final String MEMBERS = "(|(member={0})(uniqueMember={0})(memberUid={1}))";

    /** Active Directory's rule for members of a group at any depth. */
    private static final String NESTED_MEMBERS = "(member:1.2.840.113556.1.4.1941:={0})";

    private static final String ACTIVE_DIRECTORY_FLAGS = "userAccountControl";
    private static final int DISABLED = 2;

    /** A user who is in one of the groups, with the highest role that these give. */
    record Member(String name, String dn, Role role) {}

    private final Environment environment;
    private final DirectoryServers servers;
    private final LdapName base;
    private final Map<Role, List<LdapName>> groups = new EnumMap<>(Role.class);

    /** @throws IllegalArgumentException if a variable is missing or wrong */
    Directory(String url, Environment environment) {
        this.servers = new DirectoryServers(url, environment);
        this.environment = environment;
        base = dn(
                "LDAP_BASE",
                environment
                        .get("LDAP_BASE")
                        .orElseThrow(() -> new IllegalArgumentException("FILEBUS_LDAP_URL needs FILEBUS_LDAP_BASE")));
        if (environment.get("LDAP_BIND_DN").isPresent()
                != environment.get("LDAP_BIND_PASSWORD").isPresent()) {
            throw new IllegalArgumentException("FILEBUS_LDAP_BIND_DN and FILEBUS_LDAP_BIND_PASSWORD go together");
        }
        for (Role role : Role.values()) {
            String variable = "LDAP_" + role.name() + "S";
            groups.put(
                    role,
                    Stream.of(StringUtils.split(environment.get(variable).orElse(""), ';'))
                            .map(group -> dn(variable, group))
                            .toList());
        }
        if (groups.values().stream().allMatch(List::isEmpty)) {
            throw new IllegalArgumentException("FILEBUS_LDAP_URL needs a group in FILEBUS_LDAP_ADMINISTRATORS,"
                    + " FILEBUS_LDAP_OPERATORS or FILEBUS_LDAP_VIEWERS");
        }
    }

    private static LdapName dn(String variable, String text) {
        try {
            return new LdapName(text.strip());
        } catch (NamingException e) {
            throw new IllegalArgumentException(
                    "FILEBUS_" + variable + " takes a full name such as cn=staff,dc=example,dc=org; found " + text);
        }
    }

    /** Empty unless exactly one entry has the name, and that one is enabled and in a group. */
    Optional<Member> find(String name) throws NamingException {
        DirContext reader = servers.connect(
                environment.get("LDAP_BIND_DN").orElse(""),
                environment.get("LDAP_BIND_PASSWORD").orElse(""));
        try {
            String filter = environment.get("LDAP_USER_FILTER").orElse(USERS);
            List<SearchResult> found = search(reader, base, SearchControls.SUBTREE_SCOPE, filter, name);
            return found.size() == 1 ? member(reader, found.getFirst(), name) : Optional.empty();
        } finally {
            reader.close();
        }
    }

    private Optional<Member> member(DirContext reader, SearchResult entry, String typed) throws NamingException {
        Optional<String> flags = value(entry, ACTIVE_DIRECTORY_FLAGS);
        if (flags.isPresent() && (Long.parseLong(flags.get()) & DISABLED) != 0) {
            return Optional.empty();
        }
        // One person has one account, whichever of their names they type.
        String name = environment.get("LDAP_USER_FILTER").isPresent()
                ? typed
                : value(entry, "sAMAccountName").orElse(value(entry, "uid").orElse(typed));
        String dn = entry.getNameInNamespace();
        for (Role role : List.of(Role.values()).reversed()) {
            for (LdapName group : groups.getOrDefault(role, List.of())) {
                if (holds(reader, group, MEMBERS, dn, name)
                        || (flags.isPresent() && holds(reader, group, NESTED_MEMBERS, dn))) {
                    return Accounts.name(name).map(spelt -> new Member(spelt, dn, role));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean holds(DirContext reader, LdapName group, String filter, Object... arguments)
            throws NamingException {
        try {
            return !search(reader, group, SearchControls.OBJECT_SCOPE, filter, arguments)
                    .isEmpty();
        } catch (NameNotFoundException e) {
            Logger.getLogger(Directory.class.getName()).warning("The directory has no group " + group + ".");
            return false;
        }
    }

    /** A bind without a password is anonymous, and many servers let it succeed, so it is never tried. */
    boolean accepts(Member member, String password) throws NamingException {
        if (password.isEmpty() || password.indexOf('\0') >= 0) {
            return false;
        }
        try {
            servers.connect(member.dn(), password).close();
            return true;
        } catch (AuthenticationException e) {
            return false;
        }
    }

    @SuppressWarnings("BanJNDI") // The controls ask for attributes only, so no object is deserialised.
    private static List<SearchResult> search(
            DirContext reader, LdapName from, int scope, String filter, Object... arguments) throws NamingException {
        var controls = new SearchControls();
        controls.setSearchScope(scope);
        controls.setReturningAttributes(new String[] {"uid", "sAMAccountName", ACTIVE_DIRECTORY_FLAGS});
        List<SearchResult> found = new ArrayList<>();
        NamingEnumeration<SearchResult> results = reader.search(from, filter, arguments, controls);
        try {
            while (found.size() < 2 && results.hasMore()) {
                found.add(results.next());
            }
        } catch (PartialResultException e) {
            // Active Directory ends a search of the whole domain with referrals, which would be sent the password.
        } finally {
            results.close();
        }
        return found;
    }

    private static Optional<String> value(SearchResult entry, String name) throws NamingException {
        Attribute attribute = entry.getAttributes().get(name);
        return attribute == null
                ? Optional.empty()
                : Optional.of(attribute.get().toString());
    }
}
