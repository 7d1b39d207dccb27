package io.filebus.catalog;

import io.filebus.bus.Word;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What installing a plan would do.
 *
 * @param basedOn the project's version now, 0 if it is new
 * @param document the project as it would be saved
 * @param problems what stands in the way, by the fields of that document
 */
public record Review(String project, int basedOn, List<Item> objects, Project document, List<Problem> problems) {
    /** What becomes of an object. */
    public enum Status implements Word {
        /** It is not there yet. */
        CREATE,
        /** It is as the catalog left it, so the catalog may change it. */
        UPDATE,
        /** A person has made, changed or removed it. It stays so unless the plan says to overwrite it. */
        CUSTOMISED;

        @Override
        public String word() {
            return name();
        }
    }

    /** One object, and how the generated one differs from the project's. */
    public record Item(
            Plan.Part part, String type, @Nullable String name, Status status, List<Difference> differences) {}

    /** A setting that differs. Null is a setting that is left out, and the field "" is the whole object. */
    public record Difference(
            String field,
            @Nullable String current,
            @Nullable String generated) {}
}
