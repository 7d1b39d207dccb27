package io.filebus.project;

import java.util.ArrayList;
import java.util.List;

/** A field of a project that names a connection, perhaps through parameters, and the kind that it must be. */
public record ConnectionUse(String field, String connection, Class<? extends Connection> kind) {
    public static List<ConnectionUse> ofOperators(Project project) {
        List<ConnectionUse> uses = new ArrayList<>();
        for (int i = 0; i < project.operators().size(); i++) {
            String field = "operators[" + i + "].connection";
            switch (project.operators().get(i)) {
                case InputFile input -> uses.add(new ConnectionUse(field, input.connection(), Connection.Folder.class));
                case InputFolder input ->
                    uses.add(new ConnectionUse(field, input.connection(), Connection.Folder.class));
                case OutputFile output ->
                    uses.add(new ConnectionUse(field, output.connection(), Connection.Folder.class));
                case InputSql input ->
                    uses.add(new ConnectionUse(field, input.connection(), Connection.Database.class));
                case OutputTable output ->
                    uses.add(new ConnectionUse(field, output.connection(), Connection.Database.class));
                case OutputQueue output
                when output.connection() != null ->
                    uses.add(new ConnectionUse(field, output.connection(), Connection.Queue.class));
                default -> {}
            }
        }
        return uses;
    }

    /** Those of its triggers too. */
    public static List<ConnectionUse> all(Project project) {
        List<ConnectionUse> uses = ofOperators(project);
        List<Trigger> triggers = project.triggersOf(Trigger.class);
        for (int i = 0; i < triggers.size(); i++) {
            if (triggers.get(i) instanceof Trigger.Postgres listener) {
                uses.add(new ConnectionUse(
                        "triggers[" + i + "].connection", listener.connection(), Connection.Database.class));
            }
        }
        return uses;
    }
}
