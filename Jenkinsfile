pipeline {
    agent { label 'debian' }
    options {
        timeout(time: 60, unit: 'MINUTES')
        disableConcurrentBuilds()
    }
    stages {
        stage('Check and test') {
            steps { sh 'bash .ci/run' }
        }
    }
    post {
        always {
            junit allowEmptyResults: true, testResults: 'target/*-reports/TEST-*.xml'
            archiveArtifacts allowEmptyArchive: true, artifacts: 'target/*-reports/**, target/screenshots/**, target/server-logs/**'
        }
        success {
            archiveArtifacts fingerprint: true, artifacts: 'target/filebus.jar'
        }
    }
}
