import 'sandbay';
