package io.filebus.web;

import io.filebus.connection.Site;
import io.filebus.project.Connection;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.security.Caller;
import io.filebus.service.Connections;
import io.filebus.store.Role;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** {@code /connection.xhtml?name=} edits a connection, and {@code ?kind=} makes one. */
@Named
@ViewScoped
public class ConnectionPage implements Serializable {
    private static final long serialVersionUID = 1;
    private static final String SFTP = "sftp";
    private static final List<String> KINDS = List.of("folder", SFTP, "database", "queue");
    private static final Set<String> SECRETS =
            Set.of("password", "sftp.password", "sftp.privateKey", "sftp.passphrase");

    @Inject
    private Address address;

    @Inject
    private Caller caller;

    @Inject
    private Connections connections;

    @Inject
    private Site site;

    /** The form's texts, by the paths of their fields in the document. */
    private final Map<String, String> values = new HashMap<>();

    private String kind = "folder";
    private String name = "";
    private boolean passwordless;
    private boolean keyless;
    private transient Connections.@Nullable Trial trial;

    static String kind(Connection connection) {
        return switch (connection) {
            case Connection.Folder folder -> folder.sftp() == null ? "folder" : SFTP;
            case Connection.Database database -> "database";
            case Connection.Queue queue -> "queue";
        };
    }

    public void open() {
        caller.require(Role.ADMINISTRATOR);
        if (isAdding()) {
            kind = KINDS.stream()
                    .filter(each -> each.equals(address.text("kind")))
                    .findFirst()
                    .orElse(kind);
            return;
        }
        name = address.name("name");
        Connection stored = connections.get(name).document();
        kind = kind(stored);
        Documents.tree(stored).asJsonObject().forEach(this::fill);
        values.remove("type");
    }

    private void fill(String field, JsonValue value) {
        switch (value) {
            case JsonObject inner -> inner.forEach((key, each) -> fill(field + "." + key, each));
            case JsonString text -> values.put(field, text.getString());
            default -> values.put(field, value.toString());
        }
    }

    private Connection document() {
        JsonObjectBuilder document =
                Documents.JSON.createObjectBuilder().add("type", kind.equals(SFTP) ? "folder" : kind);
        JsonObjectBuilder sftp = Documents.JSON.createObjectBuilder();
        values.forEach((field, typed) -> {
            String text = SECRETS.contains(field) ? typed : StringUtils.strip(typed);
            if (StringUtils.isNotEmpty(text)) {
                JsonValue value = field.equals("sftp.port") && text.matches("[0-9]{1,9}")
                        ? Documents.parse(text)
                        : Documents.JSON.createValue(text);
                (field.startsWith("sftp.") ? sftp : document).add(field.substring(field.indexOf('.') + 1), value);
            }
        });
        if (passwordless && StringUtils.isEmpty(values.get(kind.equals(SFTP) ? "sftp.password" : "password"))) {
            (kind.equals(SFTP) ? sftp : document).add("password", "");
        }
        if (keyless && StringUtils.isEmpty(values.get("sftp.privateKey"))) {
            sftp.add("privateKey", "");
        }
        return Documents.read((kind.equals(SFTP) ? document.add(SFTP, sftp) : document).build(), Connection.class);
    }

    public void test() {
        trial = null;
        trial = connections.test(name, document());
    }

    public void save() {
        trial = null;
        if (isAdding() && connections.find(name).isPresent()) {
            throw new InvalidException("name", "there already is a connection " + name);
        }
        connections.save(name, document());
        Messages.done("Saved " + name + ".", "/connections.xhtml");
    }

    public boolean isAdding() {
        return address.text("name") == null;
    }

    public String getRoots() {
        return site.roots().allowed().stream().map(Path::toString).collect(Collectors.joining(", "));
    }

    public List<String> getKinds() {
        return KINDS;
    }

    public String getKind() {
        return kind;
    }

    public Map<String, String> getValues() {
        return values;
    }

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name.strip();
    }

    /** Whether an empty password means none, and not the stored one. */
    public boolean isPasswordless() {
        return passwordless;
    }

    public void setPasswordless(boolean passwordless) {
        this.passwordless = passwordless;
    }

    /** Whether an empty private key means none, and not the stored one. */
    public boolean isKeyless() {
        return keyless;
    }

    public void setKeyless(boolean keyless) {
        this.keyless = keyless;
    }

    public Connections.@Nullable Trial getTrial() {
        return trial;
    }
}
