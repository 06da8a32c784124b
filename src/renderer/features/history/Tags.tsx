import './labels.css';
import type { ReactNode } from 'react';

export function Tags({ tags }: { tags: readonly string[] }): ReactNode {
  return (
    tags.length > 0 && (
      <span className="tags" title={tags.join(', ')}>
        {tags.map((tag) => (
          <span key={tag} className="chip tag">
            {tag}
          </span>
        ))}
      </span>
    )
  );
}
