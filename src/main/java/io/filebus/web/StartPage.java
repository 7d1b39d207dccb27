package io.filebus.web;

import io.filebus.project.InputFile;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.security.Caller;
import io.filebus.service.Projects;
import io.filebus.service.States;
import io.filebus.service.Uploads;
import io.filebus.store.Role;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** {@code /start.xhtml?project=}: the form that a project's parameters make. */
@Named
@ViewScoped
public class StartPage implements Serializable {
    private static final long serialVersionUID = 1;

    /** The parameters of the project itself, or of the input that is given. */
    public record Group(@Nullable InputFile input, List<StartField> fields) {}

    @Inject
    private Address address;

    @Inject
    private Caller caller;

    @Inject
    private Projects projects;

    @Inject
    private States states;

    @Inject
    private Uploads uploads;

    private final transient List<Group> groups = new ArrayList<>();

    public void open() {
        caller.require(Role.OPERATOR);
        Project project = projects.get(getProject()).document();
        Map<String, JsonValue> kept = states.get(getProject()).parameters();
        List<StartField> own = project.declaredParameters().stream()
                .map(each -> new StartField(
                        new Parameters.Declared(each, null), kept.getOrDefault(each.name(), each.defaultValue())))
                .toList();
        if (!own.isEmpty()) {
            groups.add(new Group(null, own));
        }
        for (InputFile input : project.operatorsOf(InputFile.class)) {
            if (input.recognition() != InputFile.Recognition.TEMPLATE) {
                groups.add(new Group(
                        input,
                        Parameters.of(project).stream()
                                .filter(each -> each.parameter().name().equals(input.pathParameter()))
                                .map(each -> new StartField(each, null))
                                .toList()));
            }
        }
    }

    public void start() throws IOException {
        Map<String, JsonValue> values = new LinkedHashMap<>();
        List<Uploads.Upload> files = new ArrayList<>();
        List<StartField> fields =
                groups.stream().flatMap(group -> group.fields().stream()).toList();
        Set<String> anyway = groups.stream()
                .filter(group -> group.fields().stream().anyMatch(StartField::isAnyway))
                .flatMap(group -> Stream.ofNullable(group.input()))
                .map(InputFile::name)
                .collect(Collectors.toSet());
        try {
            for (StartField field : fields) {
                field.value().ifPresent(value -> values.put(field.getParameter().name(), value));
                field.upload().ifPresent(files::add);
            }

            Links.open(Links.to(
                    "/run.xhtml",
                    "id",
                    uploads.start(getProject(), values, files, anyway).id()));
        } finally {
            fields.forEach(field -> field.setFile(null));
            files.forEach(file -> IOUtils.closeQuietly(file.content()));
        }
    }

    public String getProject() {
        return address.name("project");
    }

    public List<Group> getGroups() {
        return groups;
    }
}
